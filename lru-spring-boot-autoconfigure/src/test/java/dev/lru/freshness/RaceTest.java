package dev.lru.freshness;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.core.internal.Engines;
import dev.lru.freshness.Shape.Stalled;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A write beats every load of its key that began before it, with no transaction in sight. */
class RaceTest extends SharedApps {

    private static final Callable<String> NOTHING = () -> null;

    static Stream<Setup> routes() {
        return Setup.bothRoutes();
    }

    static Stream<Arguments> shapes() {
        return Shape.onEach(routes(), Shape.values());
    }

    static Stream<Arguments> cancellableShapes() {
        return Shape.onEach(
                routes(),
                Shape.FUTURE,
                Shape.MONO,
                Shape.SYNC_FUTURE,
                Shape.SYNC_MONO,
                Shape.SYNC_FLUX,
                Shape.CACHE_RETRIEVE);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void everyKindOfEvictBeatsARunningLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        List<Runnable> evicts = List.of(
                () -> Work.unchecked(() -> app.methods.evict(1, NOTHING)),
                () -> Work.unchecked(() -> app.methods.evictEarly(1, NOTHING)),
                () -> Work.unchecked(() -> app.methods.clear(1, NOTHING)),
                () -> Work.unchecked(() -> app.methods.clearEarly(1, NOTHING)),
                () -> app.methods.evictFuture(1, () -> completedFuture("done")).join(),
                () -> app.methods.evictMono(1, Mono::empty).block(),
                () -> app.cache.evict(1),
                () -> app.cache.evictIfPresent(1),
                () -> app.cache.evictIf(key -> key.equals(1)),
                app.cache::clear,
                app.cache::invalidate);
        for (Runnable evict : evicts) {
            Stalled load = shape.stall(app, 1);

            evict.run();

            assertThat(load.finish("late")).isEqualTo("late");
            assertThat(app.lru.oldestFirst())
                    .as("after evict %d", evicts.indexOf(evict))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void everyKindOfPutBeatsARunningLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        List<Callable<?>> puts = List.of(
                () -> app.methods.put(1, () -> "put"),
                () -> app.methods.putFuture(1, () -> completedFuture("put")).join(),
                () -> app.methods.putMono(1, () -> Mono.just("put")).block(),
                () -> app.cache.putIfAbsent(1, "put"));
        for (Callable<?> put : puts) {
            Stalled load = shape.stall(app, 1);

            put.call();

            assertThat(load.finish("late")).isEqualTo("late");
            assertThat(app.lru.peek(1)).as("after put %d", puts.indexOf(put)).isEqualTo("put");
            app.lru.clear();
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aCallerAfterTheEvictDoesNotJoinTheOldLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, 1);
        app.cache.evict(1);

        assertThat(shape.get(app, 1, "new")).isEqualTo("new");

        assertThat(load.finish("late")).isEqualTo("late");
        assertThat(shape.get(app, 1, "loaded again")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void thousandsOfWritesToOtherKeysVoidNothing(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        Stalled load = shape.stall(app, 1);

        for (int other = 2; other < 2000; other++) {
            app.cache.put(other, "other");
            app.cache.evict(other);
        }
        app.cache.evictIf(key -> !key.equals(1));

        load.finish("loaded");
        assertThat(shape.get(app, 1, "loaded again")).isEqualTo("loaded");
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aFailureReachesItsCallerAndLeavesNothing(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        IOException failure = new IOException("checked");

        assertThatThrownBy(() -> shape.getOrFail(app, 1, failure)).isSameAs(failure);

        assertThat(Engines.runningLoads(app.lru)).isZero();
        assertThat(shape.get(app, 1, "retried")).isEqualTo("retried");
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aMethodThatThrowsAtOnceLeavesNothing(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        RuntimeException failure = new IllegalArgumentException("at once");

        assertThatThrownBy(() -> Work.result(shape.call(app, 1, () -> {
                    throw failure;
                })))
                .isSameAs(failure);

        assertThat(Engines.runningLoads(app.lru)).isZero();
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void anEmptyResultIsAHitTheSecondTime(Setup setup, Shape shape) throws Exception {
        App app = app(setup);

        assertThat(shape.get(app, 1, null)).isNull();
        assertThat(shape.get(app, 1, "loaded again")).isNull();

        assertThat(app.lru.stats().misses()).isEqualTo(1);
        assertThat(app.lru.stats().hits()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("cancellableShapes")
    void aCancelReleasesTheLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        CompletableFuture<String> caller = shape.call(app, 1, CompletableFuture::new);
        assertThat(Engines.runningLoads(app.lru)).isEqualTo(1);

        caller.cancel(false);

        assertThat(Engines.runningLoads(app.lru)).isZero();
        assertThat(shape.get(app, 1, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aVetoReleasesTheLoad(Setup setup) throws Exception {
        App app = app(setup);

        app.methods.picky(0, () -> "fails the condition");
        app.methods.picky(1, () -> "vetoed");
        app.methods.pickyMono(2, () -> Mono.just("vetoed")).block();
        app.methods.picky(3, () -> "kept");

        assertThat(Engines.runningLoads(app.lru)).isZero();
        assertThat(app.lru.oldestFirst()).containsExactly(3);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aPublisherHoldsNoLoadUntilItIsSubscribedToAndIsAsOldAsItsCall(Setup setup) {
        App app = app(setup);
        Mono<String> mono = app.methods.mono(1, () -> Mono.just("read at the call"));
        assertThat(Engines.runningLoads(app.lru)).isZero();

        assertThat(mono.block()).isEqualTo("read at the call");
        assertThat(app.lru.peek(1)).isEqualTo("read at the call");

        app.cache.evict(1);
        assertThat(mono.block()).isEqualTo("read at the call");
        assertThat(app.lru.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aFluxIsCachedWholeOrNotAtAll(Setup setup) {
        App app = app(setup);
        Flux<String> broken = Flux.just("a").concatWith(Mono.error(new IllegalStateException("broken")));

        assertThatThrownBy(app.methods.flux(1, () -> broken)::blockLast).hasMessage("broken");
        Sinks.One<String> rest = Sinks.one();
        assertThat(app.methods
                        .flux(1, () -> Flux.just("a").concatWith(rest.asMono()))
                        .blockFirst())
                .isEqualTo("a");
        assertThat(app.lru.size()).isZero();
        rest.tryEmitValue("rest");
        assertThat(app.lru.peek(1)).isEqualTo(List.of("a", "rest"));

        app.methods.putFlux(1, () -> Flux.just("a", "b")).blockLast();
        assertThat(app.methods.flux(1, Flux::empty).collectList().block()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void ofTwoOverlappingPutsNeitherStays(Setup setup) throws Exception {
        App app = app(setup);

        app.methods.put(1, () -> {
            Database.write(1, "first");
            Work.elsewhere(() -> app.methods.put(1, () -> app.rename(1, "second")));
            return "first";
        });

        assertThat(app.find(1)).isEqualTo("second");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void anEarlyEvictAlsoRemovesWhatWasLoadedWhileItsMethodRan(Setup setup) throws Exception {
        App app = app(setup);

        app.methods.evictEarly(1, () -> {
            app.findElsewhere(1);
            return app.rename(1, "new");
        });

        assertThat(app.find(1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void anEarlyClearIsRepeatedButSparesWhatItsOwnMethodPut(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);

        app.methods.clearEarly(0, () -> {
            app.findElsewhere(1);
            app.cache.put(2, "warm");
            app.transactional.put(3, () -> "warm");
            return app.rename(1, "new");
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2, 3);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aPutOutlastsTheEarlyEvictOfItsOwnMethod(Setup setup) throws Exception {
        App app = app(setup);

        app.methods.replace(1, () -> "new");

        assertThat(app.lru.peek(1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aForcedReloadIsStored(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);

        app.methods.reload(1, () -> "reloaded");
        assertThat(app.lru.peek(1)).isEqualTo("reloaded");

        app.methods.reloadFuture(1, () -> completedFuture("again")).join();
        assertThat(app.lru.peek(1)).isEqualTo("again");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aFailedWriteOutsideAnyTransactionLeavesTheEntry(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);
        RuntimeException failure = new IllegalStateException("failed");

        assertThatThrownBy(() -> app.methods.evict(1, () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThatThrownBy(app.methods.evictMono(1, () -> Mono.error(failure))::block)
                .isSameAs(failure);
        assertThatThrownBy(app.methods.putFuture(1, () -> failedFuture(failure))::join)
                .hasCause(failure);

        assertThat(app.lru.peek(1)).isEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aWriteWhoseCallerStopsWaitingLeavesNoOldValue(Setup setup) throws Exception {
        App app = app(setup);
        List.of(1, 2, 3, 4).forEach(id -> app.cache.put(id, "old"));
        CompletableFuture<String> write = new CompletableFuture<>();

        app.methods.evictMono(1, Mono::never).subscribe().dispose();
        Sinks.One<String> lateRow = Sinks.one();
        app.methods.putFlux(2, () -> lateRow.asMono().flux()).subscribe().dispose();
        lateRow.tryEmitValue("written");
        app.methods.evictFuture(3, () -> write).cancel(false);
        write.complete("written");

        assertThat(app.lru.oldestFirst()).containsExactly(4, 2);
        assertThat(app.lru.peek(2)).isEqualTo(List.of("written"));
        app.settleCancelledWrites(1);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aStatementThatLandsAfterItsCancelLeavesNoOldValue(Setup setup) throws Exception {
        App app = app(setup);
        app.methods.evictMono(1, Mono::never).subscribe().dispose();

        assertThat(app.find(1)).isEqualTo("old");
        Database.write(1, "landed");

        assertThat(app.find(1)).isEqualTo("landed");
        app.settleCancelledWrites(1);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aKeyThatAnExpressionLooksUpNeverGetsTheResult(Setup setup) throws Exception {
        App app = app(setup);

        app.methods.lookingAside(1, () -> "one");

        assertThat(app.lru.oldestFirst()).containsExactly(1);
    }
}
