package dev.lru.benchmarks.redis;

import dev.lru.cache.LruCacheCustomizer;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.LinkEvent;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/**
 * Evicts on one instance at a steady rate, and times each key's removal from another that holds them all. The two share
 * a JVM, and so a clock, but talk only through Redis.
 */
public final class Propagation {

    private static final int SECONDS = 5;
    private static final int[] RATES = {1_000, 100_000};
    private static final int MOST_KEYS = SECONDS * RATES[RATES.length - 1];

    private final ConfigurableApplicationContext writer;
    private final ConfigurableApplicationContext reader;
    private final Removals removals;

    private Propagation(ConfigurableApplicationContext writer, ConfigurableApplicationContext reader) {
        this.writer = writer;
        this.reader = reader;
        this.removals = reader.getBean(Removals.class);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        String[] settings = {"lru.redis.enabled=true", "lru.defaults.capacity=" + MOST_KEYS};
        try (LocalRedis redis = new LocalRedis();
                var writer = redis.application(Removals.class, settings);
                var reader = redis.application(Removals.class, settings)) {
            Propagation propagation = new Propagation(writer, reader);
            // Two rounds to warm up: the JIT recompiles when the second fill follows the first evictions.
            propagation.measure(100_000);
            propagation.measure(100_000);
            System.out.println("| Evictions a second | Achieved | Median ms | 99% ms | 99.9% ms | Worst ms "
                    + "| Messages a second | Clears |\n|---|---|---|---|---|---|---|---|");
            for (int rate : RATES) {
                System.out.println(propagation.measure(rate));
            }
        }
    }

    private String measure(int rate) throws InterruptedException {
        int count = rate * SECONDS;
        Cache held = cacheOf(reader);
        for (int key = 0; key < count; key++) {
            held.get(key, () -> "value");
        }
        System.gc();
        long messages = count(writer, LinkEvent.MESSAGE_SENT);
        long clears = clears();
        Cache written = cacheOf(writer);
        long[] nanos = new long[count];
        long start = System.nanoTime();
        for (int key = 0; key < count; key++) {
            LockSupport.parkNanos(start + key * (1_000_000_000L / rate) - System.nanoTime());
            nanos[key] = System.nanoTime();
            written.evict(key);
        }
        if (!removals.done.tryAcquire(count, 30, TimeUnit.SECONDS)) {
            throw new IllegalStateException("Some evictions never arrived");
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        Arrays.setAll(nanos, key -> removals.atNanos[key] - nanos[key]);
        Arrays.sort(nanos);
        return "| %,d | %,.0f | %.2f | %.2f | %.2f | %.2f | %,.0f | %d |"
                .formatted(
                        rate,
                        count / seconds,
                        nanos[count / 2] / 1e6,
                        nanos[count / 100 * 99] / 1e6,
                        nanos[count / 1000 * 999] / 1e6,
                        nanos[count - 1] / 1e6,
                        (count(writer, LinkEvent.MESSAGE_SENT) - messages) / seconds,
                        clears() - clears);
    }

    private long clears() {
        return count(writer, LinkEvent.COLLAPSE) + count(reader, LinkEvent.SAFETY_CLEAR);
    }

    private static long count(ConfigurableApplicationContext instance, LinkEvent event) {
        return instance.getBean(InvalidationLink.class).count(event);
    }

    private static Cache cacheOf(ConfigurableApplicationContext instance) {
        return instance.getBean(CacheManager.class).getCache("books");
    }

    /** Notes when each key leaves the cache. */
    static class Removals {

        final long[] atNanos = new long[MOST_KEYS];
        final Semaphore done = new Semaphore(0);

        @Bean
        LruCacheCustomizer noteRemovals() {
            return (name, builder) -> builder.removalListener((key, value, cause) -> {
                atNanos[(Integer) key] = System.nanoTime();
                done.release();
            });
        }
    }
}
