package dev.lru.actuate;

import org.springframework.boot.WebApplicationType;

class LruEndpointMvcTest extends LruEndpointWebTest {

    LruEndpointMvcTest() {
        super(WebApplicationType.SERVLET);
    }
}
