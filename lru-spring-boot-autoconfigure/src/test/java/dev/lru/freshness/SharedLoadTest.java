package dev.lru.freshness;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.core.internal.Engines;
import dev.lru.freshness.Shape.Stalled;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code sync = true} and the loader methods run one load for each key. */
class SharedLoadTest extends SharedApps {

    private static final Supplier<CompletableFuture<String>> SECOND_LOAD = () -> completedFuture("a second load");

    static Stream<Arguments> blocking() {
        return Shape.onEach(Setup.bothRoutes(), Shape.SYNC, Shape.SYNC_OPTIONAL, Shape.CACHE_GET);
    }

    static Stream<Arguments> asynchronous() {
        return Shape.onEach(
                Setup.bothRoutes(), Shape.SYNC_FUTURE, Shape.SYNC_MONO, Shape.SYNC_FLUX, Shape.CACHE_RETRIEVE);
    }

    static Stream<Arguments> shared() {
        return Stream.concat(blocking(), asynchronous());
    }

    /** A caller that joins a load counts as a hit. */
    private static CompletableFuture<String> join(App app, Shape shape) {
        int waiters = Engines.waiters(app.lru);
        CompletableFuture<String> waiter = shape.start(app, 1, SECOND_LOAD);
        Work.until(() -> Engines.waiters(app.lru) > waiters || waiter.isDone());
        return waiter;
    }

    @ParameterizedTest
    @MethodSource("shared")
    void callersOfOneKeyShareOneLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, 1);
        CompletableFuture<String> waiter = join(app, shape);

        assertThat(load.finish("one load")).isEqualTo("one load");

        assertThat(Work.result(waiter)).isEqualTo("one load");
        assertThat(app.lru.stats().puts()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("shared")
    void aStalledLoadBlocksNoKeyOfTheSameHashCode(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, "Aa");

        assertThat(shape.get(app, "BB", "free")).isEqualTo("free");

        load.finish("stalled");
        assertThat(app.lru.oldestFirst()).containsExactly("BB", "Aa");
    }

    @ParameterizedTest
    @MethodSource("shared")
    void aCheckedExceptionReachesEveryCaller(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        IOException failure = new IOException("checked");
        Stalled load = shape.stall(app, 1);
        CompletableFuture<String> waiter = join(app, shape);

        assertThatThrownBy(() -> load.fail(failure)).isSameAs(failure);

        assertThatThrownBy(() -> Work.result(waiter)).isSameAs(failure);
    }

    @ParameterizedTest
    @MethodSource("shared")
    void aLoaderMayUseTheCacheSixtyLevelsDeep(Setup setup, Shape shape) throws Exception {
        App app = app(setup);

        assertThat(Work.elsewhere(() -> Work.result(descend(app, shape, 60)))).isEqualTo("bottom");

        assertThat(app.lru.size()).isEqualTo(61);
    }

    private static CompletableFuture<String> descend(App app, Shape shape, int level) {
        return Work.unchecked(() ->
                shape.call(app, level, () -> level == 0 ? completedFuture("bottom") : descend(app, shape, level - 1)));
    }

    @ParameterizedTest
    @MethodSource("shared")
    void aLoadThatNeedsItsOwnKeyFails(Setup setup, Shape shape) {
        App app = app(setup);
        Callable<String> circular =
                () -> Work.result(shape.call(app, 1, () -> Work.unchecked(() -> shape.call(app, 1, SECOND_LOAD))));

        assertThatThrownBy(() -> Work.elsewhere(circular)).hasMessageContaining("needs its own result");
        assertThatThrownBy(() -> app.commit(status -> circular.call())).hasMessageContaining("needs its own result");
    }

    @ParameterizedTest
    @MethodSource("shared")
    void aCycleAcrossThreadsEnds(Setup setup, Shape shape) {
        App app = app(setup);
        CyclicBarrier bothLoading = new CyclicBarrier(2);

        List<CompletableFuture<String>> callers = Stream.of(1, 2)
                .map(key -> shape.start(
                        app,
                        key,
                        () -> Work.unchecked(() -> {
                            bothLoading.await();
                            return shape.call(app, 3 - key, SECOND_LOAD);
                        })))
                .toList();

        List<String> outcomes = callers.stream()
                .map(caller -> Work.unchecked(() -> Work.result(caller.exceptionally(Throwable::getMessage))))
                .toList();
        assertThat(outcomes)
                .anyMatch(outcome -> outcome.contains("needs its own result"))
                .allMatch(outcome -> outcome.contains("needs its own result") || outcome.equals("a second load"));
    }

    @ParameterizedTest
    @MethodSource("asynchronous")
    void aRetryFromTheFailureCallbackLoadsAgain(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> retried = shape.call(app, 1, () -> source)
                .exceptionallyCompose(failure -> Work.unchecked(() -> shape.call(app, 1, SECOND_LOAD)));

        source.completeExceptionally(new IOException());

        assertThat(Work.result(retried)).isEqualTo("a second load");
    }

    @ParameterizedTest
    @MethodSource("asynchronous")
    void aCancelSparesTheOtherCallers(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> first = shape.call(app, 1, () -> source);
        CompletableFuture<String> second = shape.call(app, 1, SECOND_LOAD);
        CompletableFuture<String> third = shape.call(app, 1, SECOND_LOAD);

        first.cancel(true);
        second.cancel(true);
        source.complete("one load");

        assertThat(Work.result(third)).isEqualTo("one load");
        assertThat(shape.get(app, 1, "loaded again")).isEqualTo("one load");
    }

    @ParameterizedTest
    @MethodSource("blocking")
    void anInterruptedWaiterSparesTheLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, 1);

        boolean stillInterrupted = Work.elsewhere(() -> {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> Work.result(shape.call(app, 1, SECOND_LOAD)))
                    .isInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });

        assertThat(stillInterrupted).isTrue();
        assertThat(load.finish("one load")).isEqualTo("one load");
    }

    @ParameterizedTest
    @MethodSource("blocking")
    void aWaiterTakesOverFromAnInterruptedLoader(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, 1);
        CompletableFuture<String> waiter = join(app, shape);

        assertThatThrownBy(() -> load.fail(new InterruptedException())).isInstanceOf(InterruptedException.class);

        assertThat(Work.result(waiter)).isEqualTo("a second load");
    }

    @ParameterizedTest
    @MethodSource("asynchronous")
    void aTransactionsCallersShareItsLoadUntilSomebodyEvictsTheKey(Setup setup, Shape shape) {
        App app = app(setup);
        app.commit(status -> {
            CompletableFuture<String> source = new CompletableFuture<>();
            CompletableFuture<String> first = shape.call(app, 1, () -> source);
            CompletableFuture<String> joined = shape.call(app, 1, SECOND_LOAD);
            assertThat(shape.get(app, 2, "another key")).isEqualTo("another key");

            Work.elsewhere(() -> app.update(1, "new"));
            CompletableFuture<String> later = shape.call(app, 1, SECOND_LOAD);
            source.complete("old");

            assertThat(Stream.of(first, joined, later).map(CompletableFuture::join))
                    .containsExactly("old", "old", "a second load");
        });
        assertThat(app.lru.stats().hits()).isEqualTo(1);
    }
}
