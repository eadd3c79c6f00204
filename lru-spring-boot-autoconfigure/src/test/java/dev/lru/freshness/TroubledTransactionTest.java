package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;

import dev.lru.freshness.Database.CommitFailure;
import dev.lru.freshness.spring.SpringTransactions;
import dev.lru.freshness.spring.TransactionWatcher;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;

/** Transactions that fail to begin, fail in part, or end with an unknown outcome. */
class TroubledTransactionTest extends SharedApps {

    static Stream<Setup> setups() {
        return Setup.bothRoutes();
    }

    private static DataSourceTransactionManager watched(DataSourceTransactionManager manager) {
        new TransactionWatcher(new SpringTransactions()).postProcessBeforeInitialization(manager, "manager");
        return manager;
    }

    @Test
    void aManagerIsWatchedOnce() {
        DataSourceTransactionManager manager = watched(watched(new DataSourceTransactionManager(Database.SOURCE)));

        assertThat(manager.getTransactionExecutionListeners()).hasSize(1);
    }

    @Test
    void aTransactionThatCannotBeginLeavesNothingOpen() {
        var manager = watched(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:nothing")));

        assertThatThrownBy(() -> manager.getTransaction(null)).isInstanceOf(CannotCreateTransactionException.class);
        assertThat(Caller.current().innermostTransaction()).isNull();
    }

    @Test
    void aTransactionWithoutSynchronizationLeavesNothingOpen() {
        var manager = watched(new DataSourceTransactionManager(Database.SOURCE));
        manager.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);

        manager.commit(manager.getTransaction(null));

        assertThat(Caller.current().innermostTransaction()).isNull();
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aWriteEvictsWhenTheOutcomeOfItsCommitIsUnknown(Setup setup) throws Exception {
        App app = app(setup);
        // Unlike Boot's own, this manager reports such a commit as unknown, and not as rolled back.
        var manager = watched(new DataSourceTransactionManager(Database.SOURCE));
        app.find(1);
        Database.failNextCommit(CommitFailure.ANSWER_LOST);

        assertThatThrownBy(() -> app.methods.evict(1, () -> {
                    App.run(manager, TransactionDefinition.withDefaults(), status -> app.rename(1, "new"));
                    return "new";
                }))
                .isInstanceOf(TransactionSystemException.class);

        assertThat(app.find(1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aResultFromBeforeARollbackToASavepointIsNotStored(Setup setup) {
        App app = app(setup);
        AtomicReference<String> read = new AtomicReference<>();

        app.commit(status -> {
            app.methods.put(1, () -> {
                app.commit(App.propagation(PROPAGATION_NESTED), nested -> {
                    read.set(app.rename(1, "undone"));
                    nested.setRollbackOnly();
                });
                return read.get();
            });
            app.methods.put(2, () -> app.rename(2, "new"));
        });

        assertThat(app.lru.oldestFirst()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aPutWhoseMethodCommitsOnlyPartOfItsWorkLeavesNeitherValue(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);

        app.methods.put(1, () -> {
            app.commit(status -> app.rename(1, "new"));
            app.rollBack(status -> app.rename(1, "undone"));
            return "undone";
        });

        assertThat(app.find(1)).isEqualTo("new");
    }
}
