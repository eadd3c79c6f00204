package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What has ended is let go of, and what a long transaction makes the caches remember is bounded. */
class LeakTest extends SharedApps {

    private static final int MEGABYTE = 1 << 20;

    @ParameterizedTest
    @EnumSource(names = {"MONO", "SYNC_FUTURE", "SYNC_MONO", "CACHE_RETRIEVE"})
    void cancelledWaitersOfAHungLoadAreReleased(Shape shape) throws Exception {
        App app = app(Setup.jdbc());
        CompletableFuture<String> hung = new CompletableFuture<>();
        CompletableFuture<String> first = shape.call(app, 1, () -> hung);
        Callable<Boolean> waitAndCancel =
                () -> shape.call(app, 1, CompletableFuture::new).cancel(false);
        assertThat(waitAndCancel.call()).isTrue();
        long before = usedHeap();

        for (int i = 0; i < Integer.getInteger("test.waiters", 20_000); i++) {
            waitAndCancel.call();
        }

        long kept = usedHeap() - before;
        assertThat(kept).isLessThan(4 * MEGABYTE);
        hung.complete("late");
        assertThat(Work.result(first)).isEqualTo("late");
    }

    @Test
    void theWritesOfTwentyCachesDuringALongTransactionTakeAFixedRoom() throws Exception {
        App app = app(Setup.jdbc());
        List<LruCache> caches = IntStream.range(0, 20)
                .mapToObj(number -> app.context.getBean(LruCacheManager.class).getCache("busy" + number))
                .toList();
        long before = usedHeap();

        app.commit(status -> {
            caches.forEach(cache -> cache.get("key", () -> "held"));
            Work.elsewhere(() -> {
                IntStream.range(0, Integer.getInteger("test.writes", 20_000))
                        .forEach(key -> caches.forEach(cache -> cache.evict("key " + key)));
                return null;
            });
        });

        long kept = usedHeap() - before;
        assertThat(kept).isLessThan(6 * MEGABYTE);
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
