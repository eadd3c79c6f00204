package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Lookups with no receiver running, on a clock that the test moves. The staleness bound is 5 seconds. */
@Timeout(60)
class StalenessDeadlineTest {

    private static final long SECOND = 1_000_000_000;

    private volatile long now = Long.MAX_VALUE - 2 * SECOND;
    private volatile Runnable beforeClear = () -> {};
    private final SharedCaches caches = new SharedCaches(Duration.ofSeconds(5), () -> now);
    private final MemoryReplica books = new MemoryReplica(caches) {
        @Override
        public void clearAll() {
            beforeClear.run();
            super.clearAll();
        }
    };

    @BeforeEach
    void fill() {
        caches.add(books);
        books.fillAll("a");
    }

    @Test
    void theFirstLookupPastTheDeadlineClearsAndCachingGoesOn() {
        now += 4 * SECOND - 1;
        assertThat(books.lookUp("a")).isTrue();

        now += 1;
        assertThat(books.lookUp("a")).isFalse();

        books.fillAll("a");
        now += 3 * SECOND;
        assertThat(books.lookUp("a")).isTrue();
        assertThat(caches.counts.get(LinkEvent.SAFETY_CLEAR)).isOne();
    }

    @Test
    void noLookupPassesWhileAnotherIsClearing() throws Exception {
        CompletableFuture<Void> clearing = new CompletableFuture<>();
        CompletableFuture<Void> mayFinish = new CompletableFuture<>();
        beforeClear = () -> {
            clearing.complete(null);
            mayFinish.join();
        };
        FutureTask<Boolean> first = new FutureTask<>(() -> books.lookUp("a"));
        FutureTask<Boolean> second = new FutureTask<>(() -> books.lookUp("a"));
        Thread secondThread = new Thread(second);
        now += 60 * SECOND;

        new Thread(first).start();
        clearing.join();
        secondThread.start();
        while (!second.isDone() && secondThread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        mayFinish.complete(null);

        assertThat(first.get()).isFalse();
        assertThat(second.get()).isFalse();
        assertThat(caches.counts.get(LinkEvent.SAFETY_CLEAR)).isOne();
    }

    @Test
    void aClearThatFailsIsLeftToTheNextLookup() {
        beforeClear = () -> {
            throw new OutOfMemoryError("thrown by the test");
        };
        now += 60 * SECOND;
        assertThatThrownBy(() -> books.lookUp("a")).isInstanceOf(OutOfMemoryError.class);

        beforeClear = () -> {};

        assertThat(books.lookUp("a")).isFalse();
    }
}
