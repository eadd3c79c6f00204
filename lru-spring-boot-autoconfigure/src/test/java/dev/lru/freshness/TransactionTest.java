package dev.lru.freshness;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.lru.core.internal.Engines;
import dev.lru.freshness.Database.CommitFailure;
import dev.lru.freshness.Setup.Backend;
import dev.lru.freshness.Shape.Stalled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/** Thread-bound transactions on H2, through JDBC and JPA, with the cache advice on either side of theirs. */
class TransactionTest extends SharedApps {

    static Stream<Setup> setups() {
        return Setup.bothRoutesAndOrders(Backend.JDBC, Backend.JPA);
    }

    static Stream<Setup> jdbc() {
        return Setup.bothRoutesAndOrders(Backend.JDBC);
    }

    static Stream<Arguments> shapes() {
        return Shape.onEach(Setup.bothRoutes(), Shape.values());
    }

    static Stream<Arguments> asynchronousShapes() {
        return Shape.onEach(Setup.bothRoutes(), Shape.FUTURE, Shape.MONO, Shape.SYNC_FUTURE, Shape.CACHE_RETRIEVE);
    }

    private static String rollBackAndReturn(String value) {
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        return value;
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aLoadedValueIsPrivateUntilTheCommit(Setup setup, Shape shape) throws Exception {
        App app = app(setup);

        app.commit(status -> {
            shape.get(app, 1, "loaded");
            assertThat(shape.get(app, 1, "loaded again")).isEqualTo("loaded");
            assertThat(Work.elsewhere(() -> app.cache.get(1))).isNull();
        });

        assertThat(shape.get(app, 1, "loaded again")).isEqualTo("loaded");
        assertThat(app.lru.stats().hits()).isEqualTo(2);
        assertThat(app.lru.stats().misses()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aLoadedValueGoesWithTheRollback(Setup setup, Shape shape) {
        App app = app(setup);

        app.rollBack(status -> shape.get(app, 1, "uncommitted"));

        assertThat(app.lru.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void nobodyOutsideJoinsATransactionsLoad(Setup setup, Shape shape) throws Exception {
        App app = app(setup);

        app.rollBack(status -> Work.result(shape.call(app, 1, () -> {
            assertThat(Work.unchecked(() -> Work.elsewhere(() -> shape.get(app, 1, "committed"))))
                    .isEqualTo("committed");
            return completedFuture("uncommitted");
        })));

        assertThat(shape.get(app, 1, "loaded again")).isEqualTo("committed");
    }

    @ParameterizedTest
    @MethodSource("asynchronousShapes")
    void aLoadThatOutlastsItsTransactionIsStoredOnlyIfItStillStands(Setup setup, Shape shape) {
        App app = app(setup);
        CompletableFuture<String> source = new CompletableFuture<>();
        List<CompletableFuture<String>> callers = new ArrayList<>();

        app.commit(status -> callers.add(shape.call(app, 1, () -> source)));
        app.rollBack(status -> callers.add(shape.call(app, 2, () -> source)));
        app.commit(status -> {
            Work.elsewhere(() -> app.update(3, "new"));
            callers.add(shape.call(app, 3, () -> source));
        });
        source.complete("late");

        assertThat(callers).allSatisfy(caller -> assertThat(caller).isCompletedWithValue("late"));
        assertThat(app.lru.oldestFirst()).containsExactly(1);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aPutIsPrivateUntilTheCommit(Setup setup) throws Exception {
        App app = app(setup);

        app.commit(status -> {
            app.transactional.put(1, () -> app.rename(1, "new"));
            assertThat(app.cache.get(1, String.class)).isEqualTo("new");
            assertThat(app.findElsewhere(1)).isEqualTo("old");
        });
        app.transactional.put(2, () -> app.rename(2, "alone"));

        assertThat(app.lru.peek(1)).isEqualTo("new");
        assertThat(app.lru.peek(2)).isEqualTo("alone");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aRollbackTakesBackItsValuesButNotItsEvicts(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);
        app.find(2);
        app.find(4);

        app.rollBack(status -> {
            app.transactional.put(1, () -> app.rename(1, "new"));
            app.update(2, "new");
            app.rename(3, "new");
            assertThat(List.of(app.find(1), app.find(2), app.find(3))).containsOnly("new");
        });

        assertThat(app.lru.oldestFirst()).containsExactly(4);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aMethodThatRollsBackQuietlyStoresNothing(Setup setup) throws Exception {
        App app = app(setup);

        app.transactional.put(1, () -> rollBackAndReturn(app.rename(1, "new")));
        app.transactional.find(2, () -> rollBackAndReturn(app.rename(2, "new")));
        app.transactional.findSync(3, () -> rollBackAndReturn(app.rename(3, "new")));
        assertThat(app.lru.size()).isZero();

        app.transactional.find(4, () -> app.row(4));
        assertThat(app.lru.oldestFirst()).containsExactly(4);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aWaiterNeverGetsWhatWasRolledBack(Setup setup) throws Exception {
        App app = app(setup);
        AtomicReference<CompletableFuture<String>> waiter = new AtomicReference<>();

        app.transactional.findSync(1, () -> {
            waiter.set(Work.start(() -> app.methods.sync(1, () -> app.row(1))));
            Work.until(() -> Engines.waiters(app.lru) == 1 || waiter.get().isDone());
            return rollBackAndReturn(app.rename(1, "new"));
        });

        assertThat(Work.result(waiter.get())).isEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void whatIsLoadedBetweenAnEvictAndItsCommitDoesNotSurvive(Setup setup) throws Exception {
        App app = app(setup);
        AtomicReference<Stalled> load = new AtomicReference<>();

        app.commit(status -> {
            app.update(1, "new");
            app.update(2, "new");
            assertThat(app.findElsewhere(1)).isEqualTo("old");
            load.set(Shape.PLAIN.stall(app, 2));
            assertThat(app.find(1)).isEqualTo("new");
        });
        load.get().finish("old");

        assertThat(List.of(app.find(1), app.find(2))).containsOnly("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void everyKindOfEvictOutlastsALoadInsideItsMethod(Setup setup) throws Exception {
        App app = app(setup);
        TransactionalMethods methods = app.transactional;
        List<Function<Callable<String>, Callable<String>>> evicts = List.of(
                body -> () -> methods.evict(1, body),
                body -> () -> methods.evictEarly(1, body),
                body -> () -> methods.clear(1, body),
                body -> () -> methods.clearEarly(1, body));
        for (Function<Callable<String>, Callable<String>> evict : evicts) {
            String name = "evict " + evicts.indexOf(evict);

            evict.apply(() -> {
                        app.rename(1, name);
                        return app.findElsewhere(1);
                    })
                    .call();

            assertThat(app.find(1)).isEqualTo(name);
        }
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aValueFromAnOlderSnapshotIsNotStored(Setup setup) throws Exception {
        App app = app(setup);

        app.commit(App.repeatableRead(), status -> {
            app.row(4);
            Work.elsewhere(() -> app.update(1, "new"));
            assertThat(app.find(1)).isEqualTo("old");
            app.find(2);
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void whatIsHeldBackLosesToALaterEvict(Setup setup) {
        App app = app(setup);

        app.commit(status -> {
            app.find(1);
            app.methods.put(2, () -> "put");
            app.find(3);
            Work.elsewhere(() -> app.update(1, "new"));
            Work.elsewhere(() -> app.update(2, "new"));
        });

        assertThat(app.lru.oldestFirst()).containsExactly(3);
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aTransactionReloadsWhatOthersEvictAndThenHitsAgain(Setup setup) {
        App app = app(setup);

        app.commit(status -> {
            app.find(1);
            for (String name : List.of("second", "third")) {
                Work.elsewhere(() -> app.update(1, name));
                assertThat(app.find(1)).isEqualTo(name);
                assertThat(app.methods.plain(1, () -> "loaded again")).isEqualTo(name);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aReadOnlyTransactionFillsAndHits(Setup setup) throws Exception {
        App app = app(setup);

        app.transactional.findReadOnly(1, () -> app.row(1));

        assertThat(app.lru.peek(1)).isEqualTo("old");
        assertThat(app.transactional.findReadOnly(1, () -> "loaded again")).isEqualTo("old");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void anInnerTransactionSeesNothingOfTheOuterAndCommitsAlone(Setup setup) {
        App app = app(setup);

        app.rollBack(outer -> {
            app.transactional.put(1, () -> app.rename(1, "outer"));
            app.commit(App.propagation(PROPAGATION_REQUIRES_NEW), inner -> {
                assertThat(app.find(1)).isEqualTo("old");
                app.transactional.put(2, () -> app.rename(2, "inner"));
            });
            assertThat(app.lru.peek(2)).isEqualTo("inner");
            assertThat(app.find(1)).isEqualTo("outer");
            app.find(3);
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aWriteThatCommitsApartOutlastsTheCallersRollback(Setup setup) throws Exception {
        App app = app(setup);
        for (int id = 1; id <= Database.ROWS; id++) {
            app.find(id);
        }

        app.rollBack(status -> {
            app.transactional.evictApart(1, () -> app.rename(1, "new"));
            app.transactional.putApart(2, () -> app.rename(2, "new"));
            app.transactional.evictUnsupported(3, () -> {
                Database.write(3, "new");
                return null;
            });
            assertThat(List.of(app.findElsewhere(1), app.findElsewhere(2), app.findElsewhere(3)))
                    .containsOnly("new");
            app.transactional.clearApart(0, () -> app.rename(4, "new"));
        });

        assertThat(app.find(4)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aCallerSeesWhatItsInnerTransactionWrote(Setup setup) {
        App app = app(setup);

        app.commit(status -> {
            app.find(1);
            app.transactional.evictApart(1, () -> app.rename(1, "new"));
            assertThat(app.find(1)).isEqualTo("new");
            app.transactional.putApart(2, () -> app.rename(2, "put"));
        });

        assertThat(app.lru.peek(2)).isEqualTo("put");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aSuspendedTransactionHoldsNothingBack(Setup setup) {
        App app = app(setup);

        app.rollBack(outer -> {
            app.methods.put(1, () -> "outer");
            app.commit(App.propagation(PROPAGATION_NOT_SUPPORTED), none -> {
                assertThat(app.find(1)).isEqualTo("old");
                assertThat(app.lru.peek(1)).isEqualTo("old");
            });
            assertThat(app.find(1)).isEqualTo("outer");
        });
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aRollbackToASavepointDropsTheValuesHeldSoFar(Setup setup) throws Exception {
        App app = app(setup);

        app.commit(outer -> {
            app.transactional.put(1, () -> app.rename(1, "kept"));
            app.commit(App.propagation(PROPAGATION_NESTED), nested -> {
                app.transactional.put(1, () -> app.rename(1, "undone"));
                app.rename(2, "undone");
                assertThat(app.find(2)).isEqualTo("undone");
                nested.setRollbackOnly();
            });
            app.transactional.findNested(3, () -> rollBackAndReturn(app.rename(3, "undone")));
            app.transactional.findNested(4, () -> app.rename(4, "kept"));
        });

        assertThat(app.lru.oldestFirst()).containsExactly(4);
        assertThat(List.of(app.find(1), app.find(2), app.find(3), app.find(4)))
                .containsExactly("kept", "old", "old", "kept");
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aSavepointDoesNotBringBackWhatAnInnerTransactionReplaced(Setup setup) throws Exception {
        App app = app(setup);

        app.commit(status -> {
            app.find(1);
            Object savepoint = status.createSavepoint();
            app.transactional.evictApart(1, () -> app.rename(1, "new"));
            status.rollbackToSavepoint(savepoint);
        });

        assertThat(app.find(1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void afterACommitThatFailsTheCacheAgreesWithTheDatabase(Setup setup) throws Exception {
        App app = app(setup);
        for (CommitFailure failure : CommitFailure.values()) {
            List<Callable<?>> writes = List.of(
                    () -> app.update(1, "evicted"),
                    () -> app.transactional.put(1, () -> app.rename(1, "put")),
                    () -> app.transactional.find(2, () -> app.rename(2, "loaded")));
            for (Callable<?> write : writes) {
                app.find(1);
                Database.failNextCommit(failure);

                assertThatThrownBy(write::call).hasRootCauseMessage("The commit failed");

                assertThat(app.find(1)).isEqualTo(Database.read(1));
                assertThat(app.lru.oldestFirst()).containsExactly(1);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aFailedWriteInATransactionEvictsWhateverTheOutcome(Setup setup) throws Exception {
        App app = app(setup);
        Function<Exception, Callable<String>> renameAndThrow = failure -> () -> {
            app.rename(1, failure.getMessage());
            throw failure;
        };
        app.find(1);

        assertThatThrownBy(() -> app.transactional.evict(1, renameAndThrow.apply(new IllegalStateException("undone"))))
                .hasMessage("undone");
        assertThat(app.lru.size()).isZero();

        app.find(1);

        assertThatThrownBy(() -> app.transactional.evictUnlessFirst(1, renameAndThrow.apply(new IOException("vetoed"))))
                .hasMessage("vetoed");
        assertThat(app.lru.peek(1)).isEqualTo("old");

        // Spring commits after a checked exception.
        assertThatThrownBy(() -> app.transactional.put(1, renameAndThrow.apply(new IOException("put"))))
                .hasMessage("put");
        assertThat(app.find(1)).isEqualTo("put");
        assertThatThrownBy(() -> app.transactional.clear(0, renameAndThrow.apply(new IOException("cleared"))))
                .hasMessage("cleared");
        assertThat(app.find(1)).isEqualTo("cleared");
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aManagerThatIsNoBeanStillHoldsWritesBack(Setup setup) {
        App app = app(setup);
        PlatformTransactionManager unseen = new JdbcTransactionManager(Database.SOURCE);

        App.run(unseen, TransactionDefinition.withDefaults(), status -> {
            Object savepoint = status.createSavepoint();
            app.find(1);
            status.rollbackToSavepoint(savepoint);
            app.find(2);
            assertThat(app.lru.size()).isZero();
        });
        App.run(unseen, App.repeatableRead(), status -> {
            app.row(4);
            Work.elsewhere(() -> app.update(3, "new"));
            assertThat(app.find(3)).isEqualTo("old");
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aFutureThatWritesOnAnotherThreadOutlastsTheCallersRollback(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);

        app.rollBack(status -> Work.result(app.methods.evictFuture(1, () -> Work.start(() -> app.rename(1, "new")))));

        assertThat(app.find(1)).isEqualTo("new");
    }
}
