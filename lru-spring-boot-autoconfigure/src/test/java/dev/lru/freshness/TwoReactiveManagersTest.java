package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.r2dbc.h2.H2ConnectionConfiguration;
import io.r2dbc.h2.H2ConnectionFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Inside one reactive transaction, that of another manager can use both connections. */
class TwoReactiveManagersTest extends SharedApps {

    private final App app =
            app(new Setup(Setup.Route.SHORTCUT, Setup.Advice.CACHE_INSIDE, Setup.Backend.R2DBC, List.of()));

    static Stream<Arguments> outcomes() {
        return Stream.of(false, true)
                .flatMap(bean -> Stream.of(
                        arguments(bean, true, true), arguments(bean, true, false), arguments(bean, false, true)));
    }

    private static Mono<Void> run(ReactiveTransactionManager manager, boolean commits, Mono<?> work) {
        return TransactionalOperator.create(manager)
                .execute(status -> work.doOnSuccess(result -> {
                    if (!commits) {
                        status.setRollbackOnly();
                    }
                }))
                .then();
    }

    private ReactiveTransactionManager second(boolean bean) {
        R2dbcTransactionManager manager =
                new R2dbcTransactionManager(new H2ConnectionFactory(H2ConnectionConfiguration.builder()
                        .inMemory("second")
                        .username("sa")
                        .build()));
        if (bean) {
            app.context.getAutowireCapableBeanFactory().initializeBean(manager, "second");
        }
        return manager;
    }

    @ParameterizedTest(name = "the inner is a bean: {0}, the outer commits: {1}, the inner commits: {2}")
    @MethodSource("outcomes")
    void valuesArePublishedOnlyOnceBothHaveCommitted(boolean bean, boolean outerCommits, boolean innerCommits) {
        Mono<?> putAndLoad = Mono.defer(() -> app.methods.putMono(1, () -> Mono.just("put")))
                .then(Mono.defer(() -> app.methods.mono(2, () -> Mono.just("loaded"))));
        Mono<?> inner = run(second(bean), innerCommits, putAndLoad)
                .then(Mono.fromRunnable(() -> assertThat(app.lru.oldestFirst()).isEmpty()));

        run(app.context.getBean(ReactiveTransactionManager.class), outerCommits, inner)
                .block(Work.PATIENCE);

        // Nothing tells the end of a manager that is no bean from a rollback to a savepoint.
        assertThat(app.lru.oldestFirst()).isEqualTo(bean && outerCommits && innerCommits ? List.of(1, 2) : List.of());
    }

    @ParameterizedTest(name = "the inner is a bean: {0}, the outer commits: {1}, the inner commits: {2}")
    @MethodSource("outcomes")
    void anEvictIsRepeatedAtTheOuterEnd(boolean bean, boolean outerCommits, boolean innerCommits) {
        Mono<?> inner = run(
                        second(bean), innerCommits, Mono.defer(() -> app.methods.evictMono(1, () -> Mono.just("new"))))
                .then(Mono.fromCallable(() -> app.findElsewhere(1)))
                .doOnNext(found -> assertThat(app.lru.peek(1)).isEqualTo("old"));

        run(app.context.getBean(ReactiveTransactionManager.class), outerCommits, inner)
                .block(Work.PATIENCE);

        assertThat(app.lru.peek(1)).isNull();
    }
}
