package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.lru.freshness.Setup.Backend;
import dev.lru.freshness.spring.SpringTransactions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Reactive transactions keep the same rules, on H2 through R2DBC. */
class ReactiveTransactionTest extends SharedApps {

    private static final DatabaseClient SQL = DatabaseClient.create(App.R2DBC);

    static Stream<Setup> setups() {
        return Setup.bothRoutesAndOrders(Backend.R2DBC);
    }

    private static Mono<String> row(int id) {
        return SQL.sql("select name from item where id = " + id)
                .map(row -> row.get(0, String.class))
                .one();
    }

    private static Mono<String> rename(int id, String name) {
        return SQL.sql("update item set name = $1 where id = " + id)
                .bind(0, name)
                .then()
                .thenReturn(name);
    }

    private static Mono<String> find(App app, int id) {
        return app.methods.mono(id, () -> row(id));
    }

    /** Loads rows 1 to 4, each through another shape of method. */
    private static Flux<String> findAll(App app) {
        return Flux.concat(
                app.transactional.findMono(1, () -> row(1)),
                app.methods.mono(2, () -> row(2)),
                app.transactional.findFlux(3, () -> row(3).flux()),
                app.methods.flux(4, () -> row(4).flux()));
    }

    private static Mono<String> update(App app, int id) {
        return app.transactional.evictMono(id, () -> rename(id, "new"));
    }

    /** Runs in a subscription of its own, and so outside the transaction. */
    private static Mono<String> outside(Mono<String> work) {
        return Mono.fromFuture(work::toFuture);
    }

    private static Mono<String> committedKeys(App app) {
        return Mono.fromSupplier(() -> app.lru.oldestFirst().toString());
    }

    private static TransactionalOperator operator(App app, TransactionDefinition definition) {
        return TransactionalOperator.create(
                (ReactiveTransactionManager) app.context.getBean(TransactionManager.class), definition);
    }

    private static Flux<String> commit(App app, Flux<String> work) {
        return operator(app, TransactionDefinition.withDefaults()).transactional(work);
    }

    /** Stands for a method with more steps after its transaction, which a cancel keeps from running. */
    private static Mono<String> commitUnheard(App app, Mono<String> work) {
        return commit(app, work.flux()).onErrorComplete().then(Mono.never());
    }

    private static Flux<String> rollBack(App app, Flux<String> work) {
        return rollBack(operator(app, TransactionDefinition.withDefaults()), work);
    }

    private static Flux<String> rollBack(TransactionalOperator operator, Flux<String> work) {
        return operator.execute(transaction -> work.doOnComplete(transaction::setRollbackOnly));
    }

    private static List<String> run(Flux<String> work) {
        return work.collectList().block(Work.PATIENCE);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void loadedValuesArePrivateUntilTheCommit(Setup setup) {
        App app = app(setup);

        List<String> seen = run(commit(app, Flux.concat(findAll(app), findAll(app), committedKeys(app))));

        assertThat(seen).hasSize(9).endsWith("[]");
        assertThat(app.lru.stats().hits()).isEqualTo(4);
        assertThat(app.lru.oldestFirst()).containsExactly(1, 2, 3, 4);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void methodsWithTheirOwnTransactionFillAndHit(Setup setup) {
        App app = app(setup);

        run(findAll(app).concatWith(app.transactional.putMono(1, () -> rename(1, "put"))));

        assertThat(run(findAll(app))).containsExactly("put", "old", "old", "old");
        assertThat(app.lru.stats().hits()).isEqualTo(4);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aRollbackTakesBackItsValuesButNotItsEvicts(Setup setup) {
        App app = app(setup);
        find(app, 1).block();
        Flux<String> work = Flux.concat(
                app.transactional.putMono(1, () -> rename(1, "new")),
                rename(2, "new"),
                rename(3, "new"),
                update(app, 4),
                findAll(app));

        assertThat(run(rollBack(app, work))).hasSize(8).containsOnly("new");
        assertThatThrownBy(() -> run(commit(app, work.concatWith(Mono.error(new IllegalStateException("undone"))))))
                .hasMessage("undone");
        commit(app, work.concatWith(Mono.never())).subscribe().dispose();

        assertThat(app.lru.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aSyncMethodLoadsOutsideTheTransactionAsInSpringUnlessThatWroteTheKey(Setup setup) {
        App app = app(setup);

        List<String> seen = run(rollBack(
                app,
                Flux.concat(
                        update(app, 1),
                        app.methods.syncMono(1, () -> row(1)),
                        app.methods.syncFlux(2, () -> row(2).flux()),
                        committedKeys(app))));

        assertThat(seen).containsExactly("new", "new", "old", "[2]");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aDirectWriteInsideAReactiveTransactionLeavesNoWrongValue(Setup setup) {
        App app = app(setup);

        run(commit(
                app,
                rename(1, "new")
                        .doOnNext(name -> app.cache.evict(1))
                        .then(outside(find(app, 1)))
                        .flux()));
        run(rollBack(
                app,
                rename(2, "undone").doOnNext(name -> app.cache.put(2, name)).flux()));

        assertThat(run(Flux.concat(find(app, 1), find(app, 2)))).containsExactly("new", "old");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aMethodThatRollsBackQuietlyStoresNothing(Setup setup) {
        App app = app(setup);
        Flux<String> undone = rollBack(app, rename(1, "undone").flux());

        app.methods.syncMono(2, undone::single).block(Work.PATIENCE);
        run(Flux.concat(
                app.methods.mono(1, undone::single),
                app.methods.flux(3, () -> undone),
                app.methods.putMono(4, undone::single)));

        assertThat(app.lru.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("setups")
    void whatIsLoadedBetweenAnEvictAndItsCommitDoesNotSurvive(Setup setup) {
        App app = app(setup);

        assertThat(run(commit(app, Flux.concat(update(app, 1), outside(find(app, 1)), find(app, 1)))))
                .containsExactly("new", "old", "new");
        app.transactional
                .evictMono(2, () -> rename(2, "new").then(outside(find(app, 2))))
                .block();
        app.transactional
                .evictEarlyMono(3, () -> rename(3, "new").then(outside(find(app, 3))))
                .block();

        assertThat(run(Flux.concat(find(app, 1), find(app, 2), find(app, 3)))).containsOnly("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void nobodyOutsideJoinsATransactionsLoad(Setup setup) {
        App app = app(setup);
        Mono<String> outsider = outside(find(app, 1));

        assertThat(run(rollBack(
                        app,
                        app.methods
                                .mono(1, () -> rename(1, "new").then(outsider))
                                .flux())))
                .containsExactly("old");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aValueFromAnOlderSnapshotIsNotStored(Setup setup) {
        App app = app(setup);
        Function<Integer, Flux<String>> work =
                id -> Flux.concat(row(4), outside(update(app, id)), find(app, id), find(app, id + 1));
        TransactionalOperator unseen =
                TransactionalOperator.create(new R2dbcTransactionManager(App.R2DBC), App.repeatableRead());

        run(operator(app, App.repeatableRead()).transactional(work.apply(1)));
        run(unseen.transactional(work.apply(3)));

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void anInnerTransactionCommitsAlone(Setup setup) {
        App app = app(setup);
        find(app, 1).block();
        Flux<String> inner = operator(app, App.propagation(PROPAGATION_REQUIRES_NEW))
                .transactional(find(app, 2).flux());
        Flux<String> none = operator(app, App.propagation(PROPAGATION_NOT_SUPPORTED))
                .transactional(find(app, 3).flux());

        List<String> seen = run(rollBack(
                app,
                Flux.concat(
                        app.methods.putMono(2, () -> Mono.just("outer")),
                        inner,
                        none,
                        find(app, 2),
                        app.transactional.evictApartMono(1, () -> rename(1, "new")))));

        assertThat(seen).containsExactly("outer", "old", "old", "outer", "new");
        assertThat(app.lru.oldestFirst()).containsExactly(3);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aRollbackToASavepointTakesItsValuesBack(Setup setup) {
        App app = app(setup);
        TransactionalOperator nested = operator(app, App.propagation(PROPAGATION_NESTED));

        List<String> seen = run(commit(
                app,
                Flux.concat(
                        rollBack(nested, Flux.concat(rename(1, "undone"), find(app, 1))),
                        find(app, 1),
                        nested.transactional(find(app, 2)),
                        committedKeys(app))));

        assertThat(seen).containsExactly("undone", "undone", "old", "old", "[]");
        assertThat(app.lru.oldestFirst()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aFailedWriteInATransactionEvictsWhateverTheOutcome(Setup setup) {
        App app = app(setup);
        Function<Exception, Mono<String>> failing = failure -> app.transactional
                .evictMono(1, () -> rename(1, "new").then(Mono.error(failure)))
                .onErrorComplete();
        find(app, 1).block();

        failing.apply(new IllegalStateException()).block();
        assertThat(app.lru.size()).isZero();
        find(app, 1).block();

        // Spring commits after a checked exception.
        failing.apply(new IOException()).block();
        assertThat(find(app, 1).block()).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aWriteThatIsCancelledDuringItsCommitLeavesNoOldValue(Setup setup) {
        App app = app(setup);
        Sinks.Empty<Void> slowCommit = Sinks.empty();
        Function<Integer, Mono<String>> change =
                id -> beforeCommit(slowCommit.asMono()).then(rename(id, "new"));

        app.transactional.evictMono(1, () -> change.apply(1)).subscribe().dispose();
        app.methods
                .evictMono(2, () -> commitUnheard(app, change.apply(2)))
                .subscribe()
                .dispose();
        app.methods
                .putMono(3, () -> commitUnheard(app, change.apply(3)))
                .subscribe()
                .dispose();
        Flux<String> rows = Flux.range(1, 3).concatMap(id -> find(app, id));
        assertThat(run(rows)).containsExactly("old", "old", "old");
        slowCommit.tryEmitEmpty();

        assertThat(run(rows)).containsExactly("new", "new", "new");
        app.settleCancelledWrites(1, 2, 3);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aCancelledCommitWhoseCallbackFailsLeavesNoOldValueAndEnds(Setup setup) {
        App app = app(setup);
        Sinks.Empty<Void> slowCommit = Sinks.empty();
        Mono<String> change = beforeCommit(slowCommit.asMono())
                .then(afterCommit(Mono.error(new IllegalStateException("callback"))))
                .then(rename(1, "new"));

        app.methods.evictMono(1, () -> commitUnheard(app, change)).subscribe().dispose();
        assertThat(find(app, 1).block()).isEqualTo("old");
        slowCommit.tryEmitEmpty();
        assertThat(find(app, 1).block()).isEqualTo("new");
        app.settleCancelledWrites(1);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aCancelledWriteIgnoresTransactionsThatBeganBeforeIt(Setup setup) {
        App app = app(setup);
        Sinks.Empty<String> earlier = Sinks.empty();
        commit(app, earlier.asMono().flux()).subscribe();

        app.methods.evictMono(1, Mono::never).subscribe().dispose();
        app.clock.advance(Duration.ofSeconds(10));
        Work.until(() -> find(app, 1).block() != null && app.lru.size() == 1);
        earlier.tryEmitEmpty();

        assertThat(app.lru.oldestFirst()).containsExactly(1);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aCallbackFindsNoOldValue(Setup setup) {
        App app = app(setup);
        find(app, 1).block();
        List<String> seen = new ArrayList<>();

        app.transactional
                .evictMono(
                        1,
                        () -> afterCommit(Mono.defer(() -> find(app, 1)).doOnNext(seen::add))
                                .then(rename(1, "new")))
                .block();

        assertThat(seen).containsExactly("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aCallbackThatFailsLeavesNothingOpen(Setup setup) {
        App app = app(setup);
        Mono<String> failing = afterCommit(Mono.error(new IllegalStateException("callback")));

        assertThatThrownBy(() -> run(commit(app, failing.flux()))).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> run(commit(app, Flux.concat(find(app, 1), failing))))
                .isInstanceOf(IllegalStateException.class);

        Work.until(() -> app.context
                .getBean(SpringTransactions.class)
                .openReactiveWriters()
                .isEmpty());
    }

    private static Mono<String> beforeCommit(Mono<Void> work) {
        return register(new TransactionSynchronization() {
            @Override
            public Mono<Void> beforeCommit(boolean readOnly) {
                return work;
            }
        });
    }

    private static Mono<String> afterCommit(Mono<String> work) {
        return register(new TransactionSynchronization() {
            @Override
            public Mono<Void> afterCommit() {
                return work.then();
            }
        });
    }

    private static Mono<String> register(TransactionSynchronization synchronization) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .doOnNext(manager -> manager.registerSynchronization(synchronization))
                .then(Mono.empty());
    }
}
