package dev.lru.actuate;

import static dev.lru.actuate.Json.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.annotation.Cacheable;

class VerificationSectionTest {

    static class Menus {
        @Cacheable("menus")
        public List<String> of(String user) {
            return new ArrayList<>(List.of("secret dish"));
        }
    }

    @Test
    void theEndpointAndTheMeterShowCheckedAndWrongHitsAndOnlyTheEndpointIsReset() {
        try (MonitoredApplication application = new MonitoredApplication(
                WebApplicationType.SERVLET,
                List.of(Menus.class),
                "lru.caches.menus.verify=100%",
                "management.endpoint.lru.access=unrestricted")) {
            Menus menus = application.bean(Menus.class);
            menus.of("secret user");
            menus.of("secret user").clear();
            menus.of("secret user");
            application.request(1);

            assertAnswer(application.get("lru/menus"))
                    .isLenientlyEqualTo("{verification: {share: 1, checked: 2, wrong: 1, outdated: 0}}");
            assertThat(application.get("lru/menus").body())
                    .contains("changed after it was stored")
                    .doesNotContain("secret");
            assertAnswer(application.get("lru/books")).doesNotHavePath("$.verification");

            application.post("lru/menus", "{\"resetCounts\": true}");

            assertAnswer(application.get("lru/menus"))
                    .isLenientlyEqualTo("{verification: {checked: 0, wrong: 0, findings: []}}");
            assertThat(application.get("prometheus").body())
                    .containsPattern("cache_verifications_total\\{cache=\"menus\".*result=\"wrong\"} 1.0");
        }
    }
}
