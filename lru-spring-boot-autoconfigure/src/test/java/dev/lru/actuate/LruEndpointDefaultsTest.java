package dev.lru.actuate;

import static dev.lru.actuate.Json.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.diagnostics.Traces;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;

/** The endpoint when it is merely exposed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LruEndpointDefaultsTest {

    private final MonitoredApplication application = new MonitoredApplication(WebApplicationType.SERVLET, List.of());
    private final LruCacheManager caches = application.bean(LruCacheManager.class);

    @AfterAll
    void stop() {
        application.close();
    }

    @Test
    void hidesKeys() {
        caches.getCache("users").put("private key", "value");

        HttpResponse<String> users = application.get("lru/users?key=private%20key");

        assertAnswer(users).isLenientlyEqualTo("{\"size\": 1, \"keysShown\": false}");
        assertThat(users.body()).doesNotContain("private key", "present");
    }

    @Test
    void refusesWrites() {
        caches.getCache("orders").put("key", "value");

        assertThat(application.post("lru/orders", "{\"capacity\": 0}").statusCode())
                .isEqualTo(405);
        assertThat(application.delete("lru/orders").statusCode()).isEqualTo(405);
        assertThat(caches.getCache("orders").getNativeCache().size()).isOne();
    }

    /** The hits of an exact LRU on these traces; cache2k's benchmarks publish the same rates for web12. */
    @ParameterizedTest
    @CsvSource({
        "web12,200,42106",
        "web12,300,46860",
        "web12,400,50512",
        "web12,800,59229",
        "web12,1200,63917",
        "web12,3000,73125",
        "web07,16384,55146"
    })
    void countsTheHitsOfRealTrafficThroughACachedMethod(String name, int capacity, int hits) throws IOException {
        long[] trace = Traces.real(name);
        var books = caches.getCache("books").getNativeCache();
        books.clear();
        books.resize(capacity);
        books.resetStats();

        application.request(trace);

        HttpResponse<String> answer = application.get("lru/books");
        assertAnswer(answer).isLenientlyEqualTo("{\"hits\": %d, \"misses\": %d}".formatted(hits, trace.length - hits));
        assertThat(Json.<List<Integer>>read(answer, "curve[*].capacity"))
                .containsExactly(capacity / 2, capacity, 2 * capacity, 4 * capacity, 8 * capacity);
    }
}
