package dev.lru.cache;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.core.internal.CheckedCaches;
import dev.lru.core.internal.Engines;
import dev.lru.freshness.Work;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(CheckedCaches.class)
class GetAllTest {

    private static final RuntimeException DOWN = new IllegalStateException("down");
    private static final Function<Set<Object>, Map<Object, Object>> FAILING = keys -> {
        throw DOWN;
    };

    enum Through {
        LRU,
        SPRING_CACHE
    }

    private Lru<Object, Object> lru;
    private LruCache cache;

    private void build(Through through, LruBuilder<Object, Object> builder) {
        lru = checked(builder.build());
        cache = through == Through.LRU ? null : new LruCache("books", lru);
    }

    private Map<Object, Object> getAll(List<?> keys, Function<Set<Object>, Map<Object, Object>> loader) {
        return cache == null ? lru.getAll(keys, loader) : cache.getAll(keys, loader);
    }

    /** A negative key has no row. */
    private static Function<Set<Object>, Map<Object, Object>> rows(String value) {
        return keys -> {
            Map<Object, Object> rows = new HashMap<>();
            keys.stream().filter(key -> (Integer) key >= 0).forEach(key -> rows.put(key, value));
            return rows;
        };
    }

    @AfterEach
    void noLoadIsLeft() {
        assertThat(Engines.runningLoads(lru)).isZero();
        lru.close();
    }

    @ParameterizedTest
    @EnumSource
    void randomCallsMatchAModelThatPromotesItsHitsAndThenStoresItsMisses(Through through) {
        int capacity = 8;
        build(through, Lru.builder().capacity(capacity));
        Map<Object, Object> model = new LinkedHashMap<>(16, 0.75f, true);
        Random random = new Random(5);
        for (int call = 0; call < 1_000; call++) {
            List<Integer> keys = random.ints(random.nextInt(12), -3, 14).boxed().toList();
            List<Integer> missing = keys.stream()
                    .distinct()
                    .filter(key -> !model.containsKey(key))
                    .toList();
            String value = "call " + call;
            Map<Object, Object> expected = new LinkedHashMap<>();
            keys.forEach(key -> expected.put(key, model.get(key)));
            for (int key : missing) {
                expected.put(key, key < 0 ? null : value);
                model.put(key, expected.get(key));
                if (model.size() > capacity) {
                    model.remove(model.keySet().iterator().next());
                }
            }
            expected.values().removeIf(Objects::isNull);
            List<List<Object>> asked = new ArrayList<>();

            Map<Object, Object> found = getAll(keys, wanted -> {
                asked.add(List.copyOf(wanted));
                return rows(value).apply(wanted);
            });

            assertThat(List.copyOf(found.entrySet())).as(value).isEqualTo(List.copyOf(expected.entrySet()));
            assertThat(asked).isEqualTo(missing.isEmpty() ? List.of() : List.of(missing));
            assertThat(lru.oldestFirst()).isEqualTo(List.copyOf(model.keySet()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteDuringTheLoadVoidsThatKeyAloneAndUnaskedKeysAreIgnored(Through through) {
        build(through, Lru.builder());

        Map<Object, Object> found = getAll(List.of(1, 2, 3), keys -> {
            lru.remove(1);
            lru.put(2, "put");
            return Map.of(1, "loaded", 2, "loaded", 3, "loaded", 4, "unasked");
        });

        assertThat(found).containsExactly(entry(1, "loaded"), entry(2, "loaded"), entry(3, "loaded"));
        assertThat(lru.oldestFirst()).containsExactly(2, 3);
        assertThat(lru.peek(2)).isEqualTo("put");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatAnotherCallerIsLoadingIsWaitedForAfterTheOwnLoad(Through through) throws Exception {
        build(through, Lru.builder());
        CompletableFuture<Object> source = new CompletableFuture<>();
        CompletableFuture<Object> other = lru.getAsync(1, key -> source);

        Map<Object, Object> found = getAll(List.of(1, 2), keys -> {
            assertThat(keys).containsExactly(2);
            source.complete("other");
            return Map.of(2, "own");
        });

        assertThat(found).containsExactly(entry(1, "other"), entry(2, "own"));
        assertThat(Work.result(other)).isEqualTo("other");
    }

    @ParameterizedTest
    @EnumSource
    void ifThatCallerGivesUpTheLoaderIsCalledAgain(Through through) {
        build(through, Lru.builder());
        CompletableFuture<Object> interrupted = new CompletableFuture<>();
        CompletableFuture<Object> unused = lru.getAsync(1, key -> interrupted);

        Map<Object, Object> found = getAll(List.of(1, 2), keys -> {
            interrupted.completeExceptionally(new InterruptedException());
            return rows("for " + keys).apply(keys);
        });

        assertThat(found).containsExactly(entry(1, "for [1]"), entry(2, "for [2]"));
    }

    @ParameterizedTest
    @EnumSource
    void aFailureReachesEveryWaiterAndIsNotCached(Through through) {
        build(through, Lru.builder());
        List<CompletableFuture<Object>> waiters = new ArrayList<>();

        assertThatThrownBy(() -> getAll(List.of(1, 2), keys -> {
                    waiters.add(Work.start(() -> lru.get(2, key -> "own")));
                    Work.until(() -> Engines.waiters(lru) == 1);
                    throw DOWN;
                }))
                .isSameAs(DOWN);

        assertThatThrownBy(() -> Work.result(waiters.get(0))).isSameAs(DOWN);
        assertThat(getAll(List.of(1, 2), rows("again"))).containsOnlyKeys(1, 2);
    }

    @ParameterizedTest
    @EnumSource
    void oldValuesStandInOnlyIfEveryMissingKeyHasOne(Through through) {
        TestClock clock = new TestClock();
        build(
                through,
                Lru.builder()
                        .clock(clock)
                        .expireAfterWrite(Duration.ofMinutes(1))
                        .staleIfError(Duration.ofHours(1)));
        getAll(List.of(1, 2, -1), rows("old"));
        clock.advance(Duration.ofMinutes(1));

        assertThat(getAll(List.of(1, -1), FAILING)).containsExactly(entry(1, "old"));
        assertThatThrownBy(() -> getAll(List.of(2, 3), FAILING)).isSameAs(DOWN);
    }

    @ParameterizedTest
    @EnumSource
    void aLoaderThatNeedsOneOfItsOwnKeysFails(Through through) {
        build(through, Lru.builder());

        assertThatThrownBy(() -> Work.elsewhere(() -> getAll(List.of(1, 2), keys -> getAll(List.of(2), rows("inner")))))
                .hasMessageContaining("needs its own result");
    }

    @ParameterizedTest
    @EnumSource
    void aCycleAcrossThreadsEnds(Through through) {
        build(through, Lru.builder());
        CyclicBarrier bothLoading = new CyclicBarrier(2);

        List<CompletableFuture<Map<Object, Object>>> callers = Stream.of(0, 10)
                .map(base -> Work.start(() -> getAll(List.of(base + 1, base + 2), keys -> {
                    Work.unchecked(bothLoading::await);
                    return getAll(List.of(12 - base), rows("inner"));
                })))
                .toList();

        assertThat(callers.stream()
                        .map(caller -> caller.handle((values, failure) -> "" + failure))
                        .map(outcome -> Work.unchecked(() -> Work.result(outcome))))
                .anyMatch(outcome -> outcome.contains("needs its own result"));
    }

    @ParameterizedTest
    @EnumSource
    void aNullKeyOrANullMapIsAnError(Through through) {
        build(through, Lru.builder());

        assertThatNullPointerException()
                .isThrownBy(() -> getAll(Stream.of(1, null).toList(), rows("value")))
                .withMessageContaining("key cannot be null");
        assertThatNullPointerException()
                .isThrownBy(() -> getAll(List.of(1), keys -> null))
                .withMessageContaining("null instead of a map");

        assertThat(lru.size()).isZero();
    }
}
