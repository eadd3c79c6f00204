package dev.lru.freshness;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.internal.Engines;
import dev.lru.test.TestClock;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A change takes effect, then its waiters are released, and only then do listeners run, under no lock. */
class OrderOfEventsTest {

    private final TestClock clock = new TestClock();
    private final AtomicInteger weighings = new AtomicInteger();
    private final TransactionTemplate transactions =
            new TransactionTemplate(new JdbcTransactionManager(Database.SOURCE));
    private volatile Callable<?> listener = () -> null;
    private final Queue<Object> heard = new ConcurrentLinkedQueue<>();

    private final LruCacheManager manager = new LruCacheManager((name, cache) -> cache.maxWeight(2)
            .weigher((key, value) -> {
                weighings.incrementAndGet();
                return 1;
            })
            .clock(clock)
            .expireAfterWrite(Duration.ofSeconds(10))
            .removalListener((key, value, cause) -> heard.add(requireNonNullElse(Work.unchecked(listener), key))));
    private final LruCache cache = manager.getCache("items");

    @AfterEach
    void close() {
        manager.close();
    }

    @Test
    void aListenerMayWaitForACallerThatWaitsForTheLoadWhichCausedTheRemoval() throws Exception {
        cache.put("oldest", "value");
        cache.put("other", "value");
        AtomicReference<Future<String>> waiter = new AtomicReference<>();
        listener = () -> List.of(Work.result(waiter.get()), Work.elsewhere(() -> cache.get("new", () -> "again")));

        cache.get("new", () -> {
            waiter.set(Work.start(() -> cache.get("new", () -> "again")));
            Work.until(() -> Engines.waiters(cache.getNativeCache()) == 1);
            return "loaded";
        });

        assertThat(heard).containsExactly(List.of("loaded", "loaded"));
    }

    @Test
    void aListenerOfATransactionsWritesRunsUnderNoMonitor() {
        listener = () -> ManagementFactory.getThreadMXBean()
                .getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0]
                .getLockedMonitors()
                .length;
        cache.put("a", "value");
        cache.put("b", "value");

        transactions.executeWithoutResult(status -> {
            cache.evictIfPresent("a");
            cache.get("c", () -> "value");
            cache.get("d", () -> "value");
        });

        assertThat(heard).containsExactly(0, 0);
    }

    @Test
    void aHeldValueIsWeighedOnceAndAgesFromItsLoad() {
        transactions.executeWithoutResult(status -> {
            cache.get("a", () -> "value");
            clock.advance(Duration.ofSeconds(6));
        });

        assertThat(weighings).hasValue(1);
        assertThat(cache.get("a")).isNotNull();
        clock.advance(Duration.ofSeconds(4));
        assertThat(cache.get("a")).isNull();
    }

    @Test
    void anEvictIfThatMatchesNothingVoidsNothing() {
        transactions.executeWithoutResult(status -> {
            cache.get("before", () -> "value");
            Work.unchecked(() -> Work.elsewhere(() -> {
                cache.evictIf("other"::equals);
                return null;
            }));
            cache.get("after", () -> "value");
        });

        assertThat(cache.getNativeCache().oldestFirst()).containsExactly("before", "after");
    }
}
