package dev.lru.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.jayway.jsonpath.JsonPath;
import dev.lru.actuate.MonitoredApplication;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** Reads the meters as Prometheus does, beside a Caffeine cache that Boot binds. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrometheusScrapeTest {

    private static final Pattern METRIC_IN_QUERY = Pattern.compile("\\w+(?=\\{)");

    private final MonitoredApplication application =
            new MonitoredApplication(WebApplicationType.SERVLET, List.of(Managers.class));
    private final LruCacheManager caches = application.bean(LruCacheManager.class);

    @AfterAll
    void stop() {
        application.close();
    }

    @Test
    void aCacheMadeAtRunTimeHasTheStandardMetersWhichAResetDoesNotTurnBack() {
        application.request(1, 2, 1, 3, 2);
        caches.getCache("books").getNativeCache().resetStats();

        String tags = "{cache=\"books\",cache_manager=\"local\",name=\"books\"";
        assertThat(scrape())
                .contains(
                        "cache_gets_total" + tags + ",result=\"hit\"} 1.0",
                        "cache_gets_total" + tags + ",result=\"miss\"} 4.0",
                        "cache_puts_total" + tags + "} 4.0",
                        "cache_evictions_total" + tags + "} 2.0",
                        "cache_size" + tags + "} 2.0",
                        "cache_capacity" + tags + "} 2.0",
                        "cache_size{cache=\"other\",cache_manager=\"caffeine\",name=\"other\"} 0.0");
    }

    @Test
    void showsWeightRefusalsAndStaleValues() {
        LruCache images = caches.getCache("images");
        images.put("small", 30L);
        images.put("huge", 101L);
        application.bean(AtomicLong.class).addAndGet(Duration.ofSeconds(90).toNanos());
        images.get("small", () -> {
            throw new IOException("The origin is down");
        });

        assertThat(value("cache_weight_bytes{cache=\"images\"")).isEqualTo(30);
        assertThat(value("cache_max_weight_bytes{cache=\"images\"")).isEqualTo(100);
        assertThat(value("cache_refusals_total{cache=\"images\"")).isEqualTo(1);
        assertThat(value("cache_stale_served_total{cache=\"images\"")).isEqualTo(1);
    }

    @Test
    void showsTheCurveOnceThereIsOne() {
        LruCache loop = caches.getCache("loop");
        String point = "cache_curve_hit_rate{cache=\"loop\",cache_manager=\"local\",name=\"loop\",scale=\"%s\"}";
        assertThat(value(point.formatted("2"))).isNaN();

        for (int i = 0; i < 30; i++) {
            loop.get(i % 3, () -> "value");
        }

        assertThat(value(point.formatted("0.5"))).isZero();
        assertThat(value(point.formatted("2"))).isCloseTo(0.9, within(1e-9));
    }

    @Test
    void showsLoadTimeAndATimeSavedThatNeverFalls() {
        LruCache timed = caches.getCache("timed");
        AtomicLong nanos = application.bean(AtomicLong.class);
        for (int i = 0; i < 4; i++) {
            timed.get("slow", () -> nanos.addAndGet(Duration.ofSeconds(3).toNanos()));
        }
        assertThat(value("cache_time_saved_seconds_total{cache=\"timed\"")).isEqualTo(9);

        for (int i = 0; i < 2; i++) {
            timed.get("quick", () -> nanos.addAndGet(Duration.ofSeconds(1).toNanos()));
        }

        assertThat(value("cache_load_time_seconds_count{cache=\"timed\"")).isEqualTo(2);
        assertThat(value("cache_load_time_seconds_sum{cache=\"timed\"")).isEqualTo(4);
        assertThat(value("cache_time_saved_seconds_total{cache=\"timed\"")).isEqualTo(9 + 2);
    }

    @Test
    void showsTheShareOfACacheThatHasNoBoundOfItsOwn() {
        caches.getCache("unbounded").put(1, new byte[100_000]);

        long quarter = Runtime.getRuntime().maxMemory() / 4;
        String tags = "{cache=\"unbounded\",cache_manager=\"local\",name=\"unbounded\"";
        assertThat(value("cache_memory_used_bytes" + tags)).isBetween(100_000.0, 100_200.0);
        assertThat(value("cache_memory_share_bytes" + tags + ",reason=\"ceiling\"}"))
                .isEqualTo((double) quarter);
        assertThat(value("lru_memory_budget_bytes")).isEqualTo((double) quarter);
        assertThat(value("lru_memory_used_bytes")).isBetween(100_200.0, 120_000.0);
    }

    @Test
    void aCacheNameStaysText() {
        caches.getCache("a\"b\n");

        assertThat(value("cache_size{cache=\"a\\\"b\\n\"")).isZero();
    }

    @Test
    void everyMetricOfTheDashboardIsInTheScrape() throws IOException {
        caches.getCache("images");
        caches.getCache("unbounded");
        caches.getCache("checked");
        List<String> queries =
                JsonPath.read(Path.of("../docs/grafana-dashboard.json").toFile(), "$..expr");

        assertThat(queries.stream()
                        .flatMap(query ->
                                METRIC_IN_QUERY.matcher(query).results().map(MatchResult::group)))
                .contains("cache_gets_total")
                .isSubsetOf(scrape().stream().map(line -> line.split("[{ ]")[0]).toList());
    }

    private double value(String series) {
        String line = scrape().stream()
                .filter(candidate -> candidate.startsWith(series))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    private List<String> scrape() {
        return application.get("prometheus").body().lines().toList();
    }

    @EnableCaching
    static class Managers {

        @Bean
        AtomicLong nanos() {
            return new AtomicLong();
        }

        @Bean
        @Primary
        LruCacheManager localCacheManager(AtomicLong nanos) {
            return new LruCacheManager((name, builder) -> {
                builder.clock(nanos::get);
                if (!name.equals("unbounded")) {
                    builder.capacity(2);
                }
                if (name.equals("checked")) {
                    builder.verify(1);
                }
                if (name.equals("images")) {
                    builder.maxWeight(100)
                            .weigher((key, value) -> (Long) value)
                            .expireAfterWrite(Duration.ofMinutes(1))
                            .staleIfError(Duration.ofMinutes(1));
                }
            });
        }

        @Bean
        CaffeineCacheManager caffeineCacheManager() {
            CaffeineCacheManager manager = new CaffeineCacheManager("other");
            manager.setCaffeine(Caffeine.newBuilder().recordStats());
            return manager;
        }
    }
}
