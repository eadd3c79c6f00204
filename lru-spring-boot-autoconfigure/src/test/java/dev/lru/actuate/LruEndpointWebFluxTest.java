package dev.lru.actuate;

import org.springframework.boot.WebApplicationType;

class LruEndpointWebFluxTest extends LruEndpointWebTest {

    LruEndpointWebFluxTest() {
        super(WebApplicationType.REACTIVE);
    }
}
