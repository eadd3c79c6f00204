package dev.lru.autoconfigure;

import static dev.lru.autoconfigure.Starter.RUNNER;
import static dev.lru.autoconfigure.Starter.assertStopped;
import static dev.lru.autoconfigure.Starter.lru;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.annotation.CacheLifetime;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.core.Lru;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;

/** Settings take effect on real caches, and contradictory ones stop start-up. */
class CacheSettingsTest {

    private final TestClock clock = new TestClock();
    private final ApplicationContextRunner runner = RUNNER.withBean(TestClock.class, () -> clock);

    @Test
    void weightAloneBoundsACacheWithNoCapacity() {
        runner.withPropertyValues("lru.caches.covers.max-weight=1kb").run(context -> {
            Lru<Object, Object> covers = lru(context, "covers");
            covers.put("a", new byte[600]);
            covers.put("b", new byte[600]);

            assertThat(covers.oldestFirst()).containsExactly("b");
            assertThat(covers.capacity()).isEqualTo(Integer.MAX_VALUE);
        });
    }

    @Test
    void lifetimesRunOnTheClockBean() {
        runner.withPropertyValues(
                        "lru.defaults.expire-after-write=5m",
                        "lru.defaults.expire-after-access=3m",
                        "lru.defaults.expire-nulls-after=1m")
                .run(context -> {
                    Lru<Object, Object> lru = lru(context, "any");
                    lru.put("null", null);
                    lru.put("idle", 1);
                    lru.put("read", 2);

                    clock.advance(Duration.ofMinutes(2));
                    assertThat(lru.oldestFirst()).containsExactly("idle", "read");
                    lru.get("read");
                    clock.advance(Duration.ofMinutes(2));
                    assertThat(lru.oldestFirst()).containsExactly("read");
                    lru.get("read");
                    clock.advance(Duration.ofMinutes(1));
                    assertThat(lru.oldestFirst()).isEmpty();
                });
    }

    @Test
    void refreshesAndStandsInForAFailingLoad() {
        runner.withPropertyValues(
                        "lru.defaults.stale-if-error=1h",
                        "lru.caches.rates.expire-after-write=5m",
                        "lru.caches.rates.refresh-after-write=1m")
                .run(context -> {
                    Lru<Object, Object> rates = lru(context, "rates");
                    rates.put("a", 1);
                    clock.advance(Duration.ofMinutes(2));
                    assertThat(rates.get("a", key -> 2)).isEqualTo(2);
                    clock.advance(Duration.ofMinutes(10));
                    assertThat(rates.get("a", CacheSettingsTest::fail)).isEqualTo(2);

                    assertThat(lru(context, "never expires").get("a", key -> 3)).isEqualTo(3);
                });
    }

    @Test
    void aCustomizerOutranksTheSettingsAndMaySupplyTheLifetime() {
        LruCacheCustomizer customizer =
                (name, builder) -> builder.capacity(name.length()).lifetime((key, value) -> Duration.ofMinutes(1));
        runner.withPropertyValues("lru.defaults.capacity=100", "lru.defaults.stale-if-error=1h")
                .withBean(LruCacheCustomizer.class, () -> customizer)
                .run(context -> {
                    Lru<Object, Object> lru = lru(context, "four");
                    lru.put("a", 1);
                    clock.advance(Duration.ofMinutes(2));

                    assertThat(lru.capacity()).isEqualTo(4);
                    assertThat(lru.get("a", CacheSettingsTest::fail)).isEqualTo(1);
                    assertThat(lru.stats().staleServed()).isEqualTo(1);
                });
    }

    interface Rates {
        @Cacheable("rates")
        @CacheLifetime("1m")
        int rate();
    }

    static class FailingRates implements Rates {
        private int calls;

        @Override
        public int rate() {
            return ++calls == 1 ? 7 : (int) fail("source");
        }
    }

    @Test
    void anAnnotationMaySupplyTheLifetime() {
        runner.withPropertyValues("lru.caches.rates.stale-if-error=1h")
                .withBean(FailingRates.class)
                .run(context -> {
                    Rates rates = context.getBean(Rates.class);
                    rates.rate();

                    clock.advance(Duration.ofMinutes(2));
                    assertThat(rates.rate()).isEqualTo(7);
                    assertThat(lru(context, "rates").stats().staleServed()).isEqualTo(1);

                    clock.advance(Duration.ofHours(1));
                    assertThatThrownBy(rates::rate).isInstanceOf(RuntimeException.class);
                });
    }

    @ParameterizedTest
    @CsvSource({"rows,", "codes,old"})
    void aPutLongAfterItsMissStillLosesToAnEvictUnlessTheCacheIsAPlainStore(String name, String expected) {
        runner.withPropertyValues("lru.caches.rows.transactional=true").run(context -> {
            Cache cache = context.getBean(CacheManager.class).getCache(name);
            assertThat(cache.get(1)).isNull();
            CompletableFuture.runAsync(() -> cache.evict(1)).join();

            clock.advance(Duration.ofMinutes(1));
            cache.put(1, "old");

            assertThat(lru(context, name).peek(1)).isEqualTo(expected);
        });
    }

    @Test
    void stopsWhenEntriesWouldExpireBeforeTheirRefresh() {
        runner.withPropertyValues("lru.defaults.refresh-after-write=5m", "lru.caches.a.expire-after-write=300s")
                .run(context -> assertStopped(
                        context, "lru.defaults.refresh-after-write=5m", "lru.caches.a.expire-after-write=300s"));
    }

    @Test
    void stopsAtStaleIfErrorWithNoLifetime() {
        runner.withPropertyValues("lru.caches.a.stale-if-error=1h", "lru.caches.b.expire-after-write=1m")
                .run(context -> assertStopped(context, "lru.caches.a.stale-if-error=1h", "Add expire-after-write"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru.defaults.capacty", "lru.caches.a.max-load-wait", "lru.redis.max-staleness"})
    void stopsUnderLazyInitialisationToo(String name) {
        runner.withPropertyValues(name + "=2")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> assertStopped(context, name));
    }

    @Test
    void stopsAtASwitchThatIsNeitherOnNorOff() {
        runner.withPropertyValues("lru.enabled=ture").run(context -> assertStopped(context, "lru.enabled=ture"));
    }

    private static Object fail(Object key) {
        throw new IllegalStateException("down");
    }
}
