package dev.lru.freshness.errors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.internal.Engines;
import dev.lru.testing.Jvm;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An {@code OutOfMemoryError} may cost a cache its entries, and nothing else. */
class OutOfMemoryTest {

    /** Fills a small heap from two threads, through every kind of column that a cache grows. */
    static final class FullHeap {

        private static volatile byte[] reserve;

        public static void main(String[] arguments) throws Exception {
            LruCacheManager manager = new LruCacheManager((name, cache) -> cache.capacity(Integer.MAX_VALUE)
                    .expireAfterWrite(Duration.ofHours(1))
                    .weigher((key, value) -> 1)
                    .maxWeight(Integer.MAX_VALUE));
            LruCache cache = manager.getCache("numbers");
            AtomicLong right = new AtomicLong();
            AtomicLong wrong = new AtomicLong();
            Runnable fill = () -> {
                try {
                    for (long key = 1; ; key++) {
                        long value = key;
                        cache.put(-key, -key);
                        (cache.get(key, () -> value) == key ? right : wrong).incrementAndGet();
                        cache.evict(key / 2);
                    }
                } catch (OutOfMemoryError full) {
                    // What the test is after.
                }
            };
            for (int round = 0; round < 3; round++) {
                reserve = new byte[(2 + round) * 1_000_000];
                Thread other = new Thread(fill);
                other.start();
                fill.run();
                other.join();
                reserve = null;
                cache.clear();
                assertThat(right.getAndSet(0)).isGreaterThan(10_000);
                assertThat(wrong).hasValue(0);
                assertThat(cache.get(1L, () -> 1L)).isEqualTo(1);
                assertThat(cache.get(1L, Long.class)).isEqualTo(1);
                Engines.checkInvariants(cache.getNativeCache());
            }
        }
    }

    @Test
    void aCacheThatFillsTheHeapWorksAgainAfterwards() throws Exception {
        // The serial collector would struggle on for minutes.
        Jvm.run(FullHeap.class, "-Xmx28m", "-XX:-UseSerialGC", "-XX:+UseG1GC");
    }

    private int callbacksLeft = -1;

    /** Stands for any allocation inside the application's code. */
    private void allocate() {
        if (callbacksLeft-- == 0) {
            throw new OutOfMemoryError("on purpose");
        }
    }

    private final class FragileKey {

        final int id;

        FragileKey(int id) {
            this.id = id;
        }

        @Override
        public int hashCode() {
            allocate();
            return id % 2;
        }

        @Override
        public boolean equals(Object other) {
            allocate();
            return other instanceof FragileKey key && key.id == id;
        }
    }

    static class Rows {

        @Cacheable(cacheNames = "rows", key = "#key")
        public int find(Object key, IntSupplier row) {
            return row.getAsInt();
        }

        @Cacheable(cacheNames = "rows", key = "#key", sync = true)
        public int findSync(Object key, IntSupplier row) {
            return row.getAsInt();
        }

        @CachePut(cacheNames = "rows", key = "#key")
        public int put(Object key, IntSupplier change) {
            return change.getAsInt();
        }

        @CacheEvict(cacheNames = "rows", key = "#key")
        public int evict(Object key, IntSupplier change) {
            return change.getAsInt();
        }
    }

    @Test
    void anErrorInAnyCallbackLeavesNoWrongValue() {
        Thread test = Thread.currentThread();
        LruCacheCustomizer fragile = (name, cache) -> cache.maxWeight(3)
                .weigher((key, value) -> {
                    allocate();
                    return 1;
                })
                .expireAfterWrite(Duration.ofHours(1))
                .clock(() -> {
                    if (Thread.currentThread() == test) {
                        allocate();
                    }
                    return 0;
                });
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(LruCacheCustomizer.class, () -> fragile);
            context.register(Rows.class, Ledger.Transactions.class, LruAutoConfiguration.class);
            context.refresh();
            Rows rows = context.getBean(Rows.class);
            TransactionTemplate transactions =
                    new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
            LruCache idle = context.getBean(LruCacheManager.class).getCache("idle");
            idle.put("key", "value");
            int[] table = new int[5];
            Random random = new Random(1);
            int errors = 0;
            for (int step = 0; step < 3_000; step++) {
                int id = random.nextInt(table.length);
                Runnable call = switch (random.nextInt(4)) {
                    case 0 -> () -> rows.find(new FragileKey(id), () -> table[id]);
                    case 1 -> () -> rows.findSync(new FragileKey(id), () -> table[id]);
                    case 2 -> () -> rows.put(new FragileKey(id), () -> ++table[id]);
                    default -> () -> rows.evict(new FragileKey(id), () -> ++table[id]);
                };
                callbacksLeft = random.nextInt(16);
                try {
                    (random.nextBoolean()
                                    ? call
                                    : (Runnable) () -> transactions.executeWithoutResult(status -> call.run()))
                            .run();
                } catch (OutOfMemoryError provoked) {
                    errors++;
                }
                callbacksLeft = -1;
                assertThat(rows.find(new FragileKey(id), () -> table[id]))
                        .as("step %d", step)
                        .isEqualTo(table[id]);
            }
            assertThat(errors).isGreaterThan(500);
            assertThat(idle.get("key", String.class))
                    .as("an entry that no failed call could have written")
                    .isEqualTo("value");
            Engines.checkInvariants(
                    context.getBean(LruCacheManager.class).getCache("rows").getNativeCache());
        }
    }
}
