package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.freshness.Shape.Stalled;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** {@code refresh-after-write} and {@code stale-if-error} through every shape of method. */
class RefreshTest extends SharedApps {

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final IOException DOWN = new IOException("down");

    static Stream<Arguments> refreshing() {
        return Shape.onEach(Setup.bothRoutes("lru.defaults.refresh-after-write=1m"), Shape.values());
    }

    static Stream<Setup> lenientRoutes() {
        return Setup.bothRoutes("lru.defaults.expire-after-write=1m", "lru.defaults.stale-if-error=1m");
    }

    static Stream<Arguments> lenient() {
        return Shape.onEach(lenientRoutes(), Shape.values());
    }

    private static App withMinuteOldValue(Setup setup, Shape shape) throws Exception {
        App app = app(setup);
        shape.get(app, 1, "old");
        app.clock.advance(MINUTE);
        return app;
    }

    @ParameterizedTest
    @MethodSource("refreshing")
    void oneCallerReloadsWhileTheOthersGetTheOldValue(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);
        Stalled reload = shape.stall(app, 1);

        assertThat(shape.get(app, 1, "a second reload")).isEqualTo("old");
        app.commit(status -> assertThat(shape.get(app, 1, "a second reload")).isEqualTo("old"));

        assertThat(reload.finish("new")).isEqualTo("new");
        assertThat(shape.get(app, 1, "a second reload")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("refreshing")
    void aFailedReloadGivesTheOldValueAndIsTriedAgainASecondLater(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);

        assertThat(shape.getOrFail(app, 1, DOWN)).isEqualTo("old");
        assertThat(shape.get(app, 1, "too soon")).isEqualTo("old");

        app.clock.advance(Duration.ofSeconds(1));
        assertThat(shape.get(app, 1, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("refreshing")
    void anEvictBeatsAReload(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);
        Stalled reload = shape.stall(app, 1);

        app.cache.evict(1);
        reload.finish("late");

        assertThat(app.lru.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("refreshing")
    void aTransactionsReloadWaitsForItsCommit(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);
        Object old = app.lru.peek(1);

        app.rollBack(status -> assertThat(shape.get(app, 1, "undone")).isEqualTo("undone"));
        app.commit(status -> {
            assertThat(shape.get(app, 1, "new")).isEqualTo("new");
            assertThat(shape.get(app, 1, "a second reload")).isEqualTo("new");
            assertThat(app.lru.peek(1)).isEqualTo(old);
        });

        assertThat(shape.get(app, 1, "a second reload")).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("lenient")
    void theExpiredValueStandsInUntilItsGraceEnds(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);

        assertThat(shape.getOrFail(app, 1, DOWN)).isEqualTo("old");
        app.commit(status -> assertThat(shape.getOrFail(app, 1, DOWN)).isEqualTo("old"));
        assertThat(Work.result(shape.call(app, 1, () -> {
                    throw new IllegalStateException("down at once");
                })))
                .isEqualTo("old");
        assertThat(app.lru.stats().staleServed()).isEqualTo(3);

        app.clock.advance(MINUTE);
        assertThatThrownBy(() -> shape.getOrFail(app, 1, DOWN)).isSameAs(DOWN);
    }

    @ParameterizedTest
    @MethodSource("lenient")
    void nothingStandsInAfterAnEvict(Setup setup, Shape shape) throws Exception {
        App app = withMinuteOldValue(setup, shape);

        app.rollBack(status -> {
            app.cache.evict(1);
            assertThatThrownBy(() -> shape.getOrFail(app, 1, DOWN)).isSameAs(DOWN);
        });
        Stalled load = shape.stall(app, 1);
        app.cache.evict(1);

        assertThatThrownBy(() -> load.fail(DOWN)).isSameAs(DOWN);
    }

    @ParameterizedTest
    @MethodSource("lenientRoutes")
    void oldElementsNeverFollowNewOnes(Setup setup) throws Exception {
        App app = withMinuteOldValue(setup, Shape.FLUX);

        Flux<String> broken = app.methods.flux(1, () -> Flux.just("new").concatWith(Mono.error(DOWN)));

        assertThat(broken.onErrorReturn("failed").collectList().block()).containsExactly("new", "failed");
    }
}
