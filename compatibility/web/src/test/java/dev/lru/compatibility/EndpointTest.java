package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.lru.cache.LruCacheManager;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.cache.Cache;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** Runs in both web applications. Each test has a cache of its own, made after the start. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class EndpointTest {

    @Autowired
    private LruCacheManager caches;

    private String name;
    private RestClient actuator;

    @BeforeEach
    void fillACache(@LocalServerPort int port, TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        Cache cache = caches.getCache(name);
        List.of(1, 2, 1, 3, 2).forEach(id -> cache.get(id, () -> "secret"));
        actuator = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .baseUrl("http://127.0.0.1:" + port + "/actuator")
                .defaultHeaders(headers -> headers.setBasicAuth("operator", "operator"))
                .defaultStatusHandler(HttpStatusCode::isError, (request, response) -> {})
                .build();
    }

    @Test
    void describesACacheWithNoOptionalParameter() {
        DocumentContext cache = json("/lru/" + name);

        assertThat(cache.<List<String>>read("oldestFirst")).containsExactly("3", "2");
        assertThat(List.of("capacity", "size", "hits", "misses", "puts", "evictions", "hitRate"))
                .map(field -> cache.<Object>read(field))
                .containsExactly(2, 2, 1, 4, 4, 2, 0.2);
        assertThat(cache.jsonString()).doesNotContain("secret");
    }

    @Test
    void takesOptionalParameters() {
        DocumentContext cache = json("/lru/" + name + "?key=1&offset=1&limit=1");

        assertThat(cache.<String>read("key.cause")).isEqualTo("capacity");
        assertThat(cache.<List<String>>read("oldestFirst")).containsExactly("2");
    }

    @Test
    void listsCachesHereAndInBootsEndpoint() {
        assertThat(json("/lru").<List<String>>read("caches[*].name")).contains(name);
        assertThat(json("/caches/" + name).<String>read("cacheManager")).isEqualTo("cacheManager");
    }

    @Test
    void countsInTheStandardMeters() {
        DocumentContext misses = json("/metrics/cache.gets?tag=result:miss&tag=cache:" + name);

        assertThat(misses.<Double>read("measurements[0].value")).isEqualTo(4);
    }

    @Test
    void resizesAndEvicts() {
        assertThat(post("{\"capacity\": 1}").getStatusCode().value()).isEqualTo(200);
        assertThat(caches.getCache(name).getNativeCache().oldestFirst()).containsExactly(2);

        actuator.delete().uri("/lru/" + name + "?key=2").retrieve().toBodilessEntity();
        assertThat(caches.getCache(name).getNativeCache().oldestFirst()).isEmpty();
    }

    @Test
    void refusesBadRequests() {
        ResponseEntity<String> negative = post("{\"capacity\": -1}");

        assertThat(negative.getStatusCode().value()).isEqualTo(400);
        assertThat(negative.getBody()).contains("capacity");
        assertThat(get("/lru/unknown").getStatusCode().value()).isEqualTo(404);
        assertThat(caches.getCacheNames()).doesNotContain("unknown");
    }

    private DocumentContext json(String path) {
        ResponseEntity<String> response = get(path);
        assertThat(response.getStatusCode().value()).as(response.getBody()).isEqualTo(200);
        return JsonPath.parse(response.getBody());
    }

    private ResponseEntity<String> get(String path) {
        return actuator.get()
                .uri(path)
                .accept(MediaType.APPLICATION_JSON)
                .retrieve()
                .toEntity(String.class);
    }

    private ResponseEntity<String> post(String body) {
        return actuator.post()
                .uri("/lru/" + name)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .retrieve()
                .toEntity(String.class);
    }
}
