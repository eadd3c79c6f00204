package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.core.internal.CheckedCaches;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;

@ExtendWith(CheckedCaches.class)
class LruTimeTest {

    private static final Function<Object, Object> FAILING = key -> {
        throw new ArithmeticException();
    };

    /** Starts just before the clock's value wraps. */
    private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - 5);

    private final LruBuilder<Object, Object> builder = Lru.builder().clock(now::get);

    private void advance(long seconds) {
        now.addAndGet(ofSeconds(seconds).toNanos());
    }

    @Test
    void anEntryExpiresAtExactlyItsLifetime() {
        Lru<Object, Object> lru =
                checked(builder.expireAfterWrite(ofSeconds(10)).build());
        lru.put("a", 1);
        advance(10);
        now.decrementAndGet();
        assertThat(lru.get("a")).isEqualTo(1);
        now.incrementAndGet();
        assertThat(lru.get("a")).isNull();
        assertThat(lru.stats()).isEqualTo(new LruStats(1, 1, 1, 1, 0, 0));
    }

    @Test
    void aLookSeesNoExpiredEntryHoweverManyThereAre() {
        Lru<Object, Object> lru =
                checked(builder.expireAfterWrite(ofSeconds(10)).build());
        for (int key = 0; key < 5_000; key++) {
            lru.put(key, key);
        }
        advance(10);
        assertThat(lru.size()).isZero();
    }

    @Test
    void aValueWrittenOverItsOwnExpiredEntryIsNotReleased() {
        List<Object> released = new ArrayList<>();
        Lru<Object, Object> lru = checked(builder.expireAfterWrite(ofSeconds(10))
                .staleIfError(ofSeconds(100))
                .removalListener((key, value, cause) -> released.add(value))
                .build());
        lru.put("a", "kept");
        lru.put("b", "replaced");
        advance(10);
        lru.put("a", "kept");
        lru.put("b", "new");
        assertThat(released).containsExactly("replaced");
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
    }

    /** The clock is read between sizing the copy that a predicate is shown and filling it. */
    @Test
    void removeIfSeesKeysThatArriveWhileItPrepares() {
        Queue<Runnable> meanwhile = new ConcurrentLinkedQueue<>();
        Thread test = Thread.currentThread();
        Lru<Object, Object> lru = checked(builder.expireAfterWrite(ofSeconds(10))
                .clock(() -> {
                    if (Thread.currentThread() == test && !meanwhile.isEmpty()) {
                        meanwhile.remove().run();
                    }
                    return 0;
                })
                .build());
        meanwhile.add(() -> IntStream.range(0, 100).forEach(key -> lru.put(key, key)));

        assertThat(lru.removeIf(key -> true)).isEqualTo(100);
    }

    @Test
    void emptyResultsHaveALifetimeOfTheirOwn() {
        Lru<Object, Object> lru = checked(builder.expireNullsAfter(ofSeconds(1)).build());
        lru.put("null", null);
        List.of(List.of(), Map.of(), Optional.empty(), new byte[0], Page.empty())
                .forEach(empty -> lru.put(empty.getClass(), empty));
        List<Object> full = List.of("", List.of(1), Map.of(1, 1), Optional.of(1), new PageImpl<>(List.of(1)));
        full.forEach(value -> lru.put(value, value));
        assertThat(lru.size()).isEqualTo(11);
        advance(1);
        assertThat(lru.oldestFirst()).isEqualTo(full);
    }

    @Test
    void aValueThatHasAlreadyExpiredCostsNoOtherItsPlace() {
        Lru<Object, Object> lru = checked(
                builder.capacity(2).lifetime((key, value) -> (Duration) value).build());
        lru.put("a", ChronoUnit.FOREVER.getDuration());
        lru.put("b", ofSeconds(5));
        lru.put("c", ofSeconds(-5));
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
        lru.put("b", Duration.ZERO);
        assertThatIllegalStateException().isThrownBy(() -> lru.put("a", "x")).withMessageContaining("lifetime");
        assertThat(lru.oldestFirst()).containsExactly("a");
    }

    @Test
    void anIdleCacheReleasesExpiredValues() {
        CountDownLatch released = new CountDownLatch(1_000);
        try (Lru<Object, Object> lru = checked(builder.expireAfterAccess(ofSeconds(1))
                .removalListener((key, value, cause) -> released.countDown())
                .build())) {
            for (int i = 0; i < 1_000; i++) {
                lru.put(i, i);
            }
            advance(1);
            Threads.pass(released);
            assertThat(lru.stats().evictions()).isEqualTo(1_000);
        }
    }

    @Test
    void oneCallerRefreshesWhileTheOthersGetTheOldValue() {
        Lru<Object, Object> lru =
                checked(builder.refreshAfterWrite(ofSeconds(5)).build());
        lru.put("k", "old");
        advance(4);
        assertThat(lru.get("k", key -> "early")).isEqualTo("old");
        advance(1);
        assertThat(lru.get("k")).isEqualTo("old");
        CompletableFuture<Object> reload = new CompletableFuture<>();
        CompletableFuture<Object> refresher = lru.getAsync("k", key -> reload);
        assertThat(lru.get("k", key -> "second reload")).isEqualTo("old");
        reload.complete("new");
        assertThat(refresher).isCompletedWithValue("new");
        assertThat(lru.get("k", FAILING)).isEqualTo("new");
        advance(5);
        assertThat(lru.get("k", FAILING)).isEqualTo("new");
        assertThat(lru.stats()).isEqualTo(new LruStats(4, 2, 2, 0, 0, 1));
    }

    @Test
    void anExpiredValueStandsInOnlyForAFailureWithinItsGrace() {
        Lru<Object, Object> lru = checked(builder.expireAfterWrite(ofSeconds(5))
                .staleIfError(ofSeconds(10))
                .build());
        lru.put("k", "old");
        advance(5);
        assertThat(lru.get("k")).isNull();
        assertThat(lru.peek("k")).isNull();
        assertThatThrownBy(() -> lru.get("k", key -> {
                    throw new LinkageError();
                }))
                .isInstanceOf(LinkageError.class);
        assertThat(lru.get("k", FAILING)).isEqualTo("old");
        advance(3);
        assertThat(lru.getAsync("k", key -> CompletableFuture.failedFuture(new Exception())))
                .isCompletedWithValue("old");
        advance(6);
        assertThat(lru.getAsync("k", key -> (CompletableFuture<Object>) FAILING.apply(key)))
                .isCompletedWithValue("old");
        advance(1);
        assertThatThrownBy(() -> lru.get("k", FAILING)).isInstanceOf(ArithmeticException.class);
        assertThat(lru.stats().staleServed()).isEqualTo(3);
    }

    @Test
    void nothingStandsInAfterARemoval() {
        Lru<Object, Object> lru = checked(builder.expireAfterWrite(ofSeconds(5))
                .staleIfError(ofSeconds(10))
                .build());
        lru.put("k", "old");
        advance(6);
        assertThatThrownBy(() -> lru.get("k", key -> FAILING.apply(lru.remove(key))))
                .isInstanceOf(ArithmeticException.class);
        assertThat(lru.size()).isZero();
    }

    @Test
    void aValueKeptAsAStandInGoesBeforeAnyLiveOne() {
        Lru<Object, Object> lru = checked(builder.capacity(2)
                .expireAfterWrite(ofSeconds(5))
                .staleIfError(ofSeconds(60))
                .build());
        lru.put("stale", 1);
        advance(3);
        lru.put("live", 2);
        lru.get("stale");
        advance(2);
        assertThat(lru.oldestFirst()).containsExactly("live", "stale");
        lru.put("new", 3);
        assertThat(lru.oldestFirst()).containsExactly("live", "new");
    }

    @Test
    void contradictorySettingsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Lru.builder().expireAfterWrite(ofSeconds(-1)))
                .withMessageContaining("expireAfterWrite");
        assertThatIllegalArgumentException()
                .isThrownBy(Lru.builder().staleIfError(ofSeconds(1))::build)
                .withMessageContaining("needs an expiry");
        assertThatIllegalArgumentException()
                .isThrownBy(builder.expireAfterWrite(ofSeconds(5)).refreshAfterWrite(ofSeconds(5))::build)
                .withMessageContaining("shorter");
    }
}
