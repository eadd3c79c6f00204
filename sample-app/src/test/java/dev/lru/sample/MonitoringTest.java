package dev.lru.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;

class MonitoringTest extends RunningSample {

    @Test
    void prometheusScrapesBothCaches() {
        pages.put(0, "a page");

        assertThat(get("/actuator/prometheus").returnResult(String.class).getResponseBody())
                .containsPattern("cache_size\\{cache=\"pages\".*} 1\\.0")
                .containsPattern("cache_gets_total\\{cache=\"covers\".*result=\"hit\"");
    }

    @Test
    void anotherSitesPageCannotResizeTheCache() {
        http.post()
                .uri("/actuator/lru/pages")
                .header(HttpHeaders.ORIGIN, "https://site.example")
                .body(Map.of("capacity", 0))
                .exchange()
                .expectStatus()
                .isForbidden();

        assertThat(pages.capacity()).isEqualTo(CAPACITY);
    }
}
