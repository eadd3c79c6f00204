package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.annotation.Propagation;

/** Rule 12: a program makes as few loads as on stock Spring, whatever is written beside it. */
class LoadCountTest {

    private static final int MANY_WRITES = 70_000;

    private static final List<Named<Consumer<ParityApp>>> UNRELATED_WRITES = List.of(
            named(
                    "puts into a plain store",
                    app -> repeat(count -> app.cache("limiter").put(count % 20, count))),
            named(
                    "evicts in another cache",
                    app -> repeat(count -> app.cache(CachedCalls.UNRELATED).evict(count % 20))),
            named(
                    "evicts of other keys",
                    app -> repeat(count -> app.cache(CachedCalls.INNER).evict(-1 - count % 20))));

    private final AtomicInteger loads = new AtomicInteger();

    static Stream<Arguments> transactions() {
        return Stack.with(true, false);
    }

    static Stream<Arguments> unrelatedWrites() {
        return Stack.with(UNRELATED_WRITES.toArray());
    }

    @ParameterizedTest
    @MethodSource("transactions")
    void aTransactionReusesWhatItLoadedAfterAnotherThreadsWrite(Stack stack, boolean readOnly) {
        List<Consumer<CachedCalls>> writes = List.of(CachedCalls::clear, calls -> calls.evict(0, () -> {}));
        for (Consumer<CachedCalls> write : writes) {
            ParityApp app = ParityApp.shared(stack);
            loads.set(0);

            app.transactions(Propagation.REQUIRED, readOnly).executeWithoutResult(status -> {
                Background.run(() -> write.accept(app.calls()));
                for (int read = 0; read < 100; read++) {
                    app.calls().load(read % 10, loads::incrementAndGet);
                    app.calls().loadSync(10 + read % 10, loads::incrementAndGet);
                    app.calls().loadOuter(read % 10, () -> app.calls().load(0, () -> 0) + loads.incrementAndGet());
                }
            });

            assertThat(loads).hasValue(30);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatATransactionReusesIsNotPublishedAndGoesWithALaterWrite(boolean readOnly) {
        ParityApp app = ParityApp.shared(Stack.LRU);

        app.transactions(Propagation.REQUIRED, readOnly).executeWithoutResult(status -> {
            Background.run(app.calls()::clear);
            app.calls().load(1, () -> "first");
            Background.run(() -> assertThat(app.cache(CachedCalls.INNER).get(1)).isNull());

            Background.run(() -> app.calls().evict(1, () -> {}));
            assertThat(app.calls().load(1, () -> "second")).isEqualTo("second");
        });

        assertThat(app.cache(CachedCalls.INNER).get(1)).isNull();
    }

    @ParameterizedTest
    @MethodSource("unrelatedWrites")
    void unrelatedWritesDoNotStopACacheFromFilling(Stack stack, Consumer<ParityApp> writes) {
        for (boolean readOnly : List.of(true, false)) {
            ParityApp app = ParityApp.shared(stack);
            loads.set(0);
            Runnable readAll =
                    () -> IntStream.range(0, 5).forEach(key -> app.calls().load(key, loads::incrementAndGet));

            app.transactions(Propagation.REQUIRED, readOnly).executeWithoutResult(status -> {
                Background.run(() -> {
                    app.calls().evict(-1, () -> {});
                    writes.accept(app);
                });
                readAll.run();
                readAll.run();
            });
            readAll.run();

            assertThat(loads).hasValue(5);
        }
    }

    @ParameterizedTest
    @MethodSource("unrelatedWrites")
    void unrelatedWritesDoNotVoidASlowDerivedLoad(Stack stack, Consumer<ParityApp> writes) {
        ParityApp app = ParityApp.shared(stack);

        app.calls().loadOuter(1, () -> {
            String source = app.calls().load(1, () -> "kept");
            Background.run(() -> writes.accept(app));
            return source;
        });

        assertThat(app.cache(CachedCalls.OUTER).get(1, String.class)).isEqualTo("kept");
    }

    @ParameterizedTest
    @EnumSource
    void aMemoisedGridLoadsEachCellOnce(Stack stack) {
        paths(ParityApp.shared(stack).calls(), 50, 50);
        assertThat(loads).hasValue(51 * 51 - 1);
    }

    @ParameterizedTest
    @EnumSource
    void aTotalOverManyKeysOutlivesEvictsOfOtherKeys(Stack stack) {
        CachedCalls calls = ParityApp.shared(stack).calls();

        for (int call = 0; call < 10; call++) {
            calls.evict(-1, () -> {});
            calls.loadOuter("total", () -> sum(calls, IntStream.range(0, 1_001)));
        }

        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void manyWidePagesOutliveEvictsOfOtherKeys(Stack stack) {
        CachedCalls calls = ParityApp.shared(stack).calls();

        for (int pass = 0; pass < 2; pass++) {
            IntStream.range(0, 3_000)
                    .forEach(page -> calls.loadOuter(page, () -> sum(calls, IntStream.range(page, page + 200))));
            calls.evict(-1, () -> {});
        }

        assertThat(loads).hasValue(3_000);
    }

    @Test
    void aBulkLoadThatReadsAKeyForEachElementOutlivesEvictsOfOtherKeys() {
        CachedCalls calls = ParityApp.shared(Stack.LRU).calls();

        for (int pass = 0; pass < 2; pass++) {
            calls.loadAllOuter(
                    IntStream.range(0, 900).boxed().toList(),
                    keys -> keys.stream().collect(Collectors.toMap(key -> key, key -> sum(calls, IntStream.of(key)))));
            calls.evict(-1, () -> {});
        }

        assertThat(loads).hasValue(900);
    }

    private long paths(CachedCalls calls, int right, int down) {
        return calls.load(List.of(right, down), () -> {
            loads.incrementAndGet();
            return right == 0 || down == 0 ? 1L : paths(calls, right - 1, down) + paths(calls, right, down - 1);
        });
    }

    private int sum(CachedCalls calls, IntStream keys) {
        loads.incrementAndGet();
        return keys.map(key -> calls.load(key, () -> key)).sum();
    }

    private static void repeat(Consumer<Integer> write) {
        IntStream.range(0, MANY_WRITES).forEach(write::accept);
    }
}
