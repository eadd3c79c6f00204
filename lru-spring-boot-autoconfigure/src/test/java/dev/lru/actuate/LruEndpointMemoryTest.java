package dev.lru.actuate;

import static dev.lru.actuate.Json.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.test.TestClock;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.WebApplicationType;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LruEndpointMemoryTest {

    @AutoClose
    private final MonitoredApplication application = new MonitoredApplication(
            WebApplicationType.SERVLET,
            List.of(TestClock.class),
            "lru.memory=1MB",
            "lru.caches.share.keep-recent=12.5%",
            "lru.caches.number.keep-recent=30",
            "management.endpoint.lru.access=unrestricted",
            "management.endpoint.lru.show-keys=always");

    @Test
    void showsLoadTimeAndTimeSavedSinceTheLastReset() {
        for (int i = 0; i < 8; i++) {
            request("timed", i % 2, 10);
        }
        assertAnswer(application.get("lru/timed"))
                .isLenientlyEqualTo("{\"loads\": 2, \"loadMillis\": 60, \"savedMillis\": 180}");

        application.post("lru/timed", "{\"resetCounts\": true}");
        request("timed", 0, 10);

        assertAnswer(application.get("lru/timed"))
                .isLenientlyEqualTo("{\"loads\": 0, \"loadMillis\": 0, \"savedMillis\": 30}");
    }

    @Test
    void showsAShareUntilAResizeGivesTheCacheABoundOfItsOwn() {
        request("reports", -1, 10_000);
        new Random(1).ints(2_500, 0, 150).forEach(key -> request("reports", key, 10_000));

        HttpResponse<String> reports = application.get("lru/reports?key=-1");
        assertAnswer(reports)
                .doesNotHavePath("capacity")
                .doesNotHavePath("maxWeight")
                .hasPath("curve[2].bytes")
                .isLenientlyEqualTo("""
                        {"key": {"cause": "memory"}, "memory": {"reason": "saves-time"}, "advice": {"verdict": "grow"}}""");
        assertThat(Json.<Integer>read(reports, "memory.used")).isBetween(800_000, 1 << 20);
        assertAnswer(application.get("lru"))
                .isLenientlyEqualTo("{\"memory\": {\"mode\": \"shared\", \"budget\": 1048576}}");

        assertAnswer(application.post("lru/reports", "{\"capacity\": 200}"))
                .doesNotHavePath("memory")
                .isLenientlyEqualTo("{\"capacity\": 200}");
    }

    @Test
    void showsKeepRecentAsItIsWritten() {
        List.of("share", "number", "exact").forEach(application.bean(LruCacheManager.class)::getCache);

        assertAnswer(application.get("lru/share")).isLenientlyEqualTo("{\"keepRecent\": \"12.5%\"}");
        assertAnswer(application.get("lru/number")).isLenientlyEqualTo("{\"keepRecent\": \"30\"}");
        assertAnswer(application.get("lru/exact")).doesNotHavePath("keepRecent");
    }

    private void request(String name, int key, int bytes) {
        LruCache cache = application.bean(LruCacheManager.class).getCache(name);
        cache.get(key, () -> {
            application.bean(TestClock.class).advance(Duration.ofMillis(30));
            return new byte[bytes];
        });
    }
}
