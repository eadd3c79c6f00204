package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.lru.freshness.App.AfterCommit;
import dev.lru.freshness.Setup.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Work in a transaction's callbacks finds the cache up to date, whichever advice is outermost. */
class AfterCommitTest extends SharedApps {

    static Stream<Setup> setups() {
        return Setup.bothRoutesAndOrders(Backend.JDBC, Backend.JPA);
    }

    private static void afterCommit(Callable<?> work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                Work.unchecked(work);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("setups")
    void callbacksAndListenersFindNoOldValue(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);
        app.find(2);
        app.find(3);
        List<String> seen = new ArrayList<>();
        Function<Integer, Callable<String>> renameAndWatch = id -> () -> {
            afterCommit(() -> seen.add(app.find(id)));
            afterCommit(() -> seen.add(app.findElsewhere(id)));
            app.context.publishEvent(new AfterCommit(() -> seen.add(app.find(id))));
            return app.rename(id, "new");
        };

        app.transactional.evict(1, renameAndWatch.apply(1));
        app.transactional.put(2, renameAndWatch.apply(2));
        assertThat(app.lru.peek(2)).isEqualTo("new");
        assertThat(app.lru.peek(3)).isEqualTo("old");
        app.transactional.clear(0, renameAndWatch.apply(3));

        assertThat(seen).hasSize(9).containsOnly("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aListenerFindsNoOldValueAfterAnEarlyEvict(Setup setup) throws Exception {
        App app = app(setup);
        List<String> seen = new ArrayList<>();

        app.transactional.evictEarly(1, () -> {
            app.context.publishEvent(new AfterCommit(() -> seen.add(app.find(1))));
            app.rename(1, "new");
            return app.findElsewhere(1);
        });

        assertThat(seen).containsExactly("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aListenerFindsNoOldValueUnderAKeyThatOnlyTheResultTells(Setup setup) throws Exception {
        App app = app(setup);
        int id = "new".length();
        app.find(id);
        app.find(1);
        List<String> seen = new ArrayList<>();

        app.transactional.putByResult(0, () -> {
            app.context.publishEvent(new AfterCommit(() -> {
                seen.add(app.find(id));
                app.commit(App.propagation(PROPAGATION_REQUIRES_NEW), status -> seen.add(app.find(id)));
                return null;
            }));
            return app.rename(id, "new");
        });

        assertThat(seen).containsExactly("new", "new");
        assertThat(app.lru.oldestFirst()).containsExactly(1, id);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aCallbackThatThrowsDoesNotKeepTheOldValue(Setup setup) throws Exception {
        App app = app(setup);
        app.find(1);

        assertThatThrownBy(() -> app.transactional.evict(1, () -> {
                    afterCommit(() -> {
                        throw new IllegalStateException("callback");
                    });
                    return app.rename(1, "new");
                }))
                .hasMessage("callback");

        assertThat(app.find(1)).isEqualTo("new");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void directWritesAfterTheCommitActAtOnceAndLoadsBesideThemAreNotStored(Setup setup) {
        App app = app(setup);
        List<List<Object>> seen = new ArrayList<>();
        Callable<?> writes = () -> {
            app.methods.put(1, () -> "put");
            app.cache.putIfAbsent(2, "put");
            app.find(3);
            app.find(4);
            app.methods.evict(1, () -> null);
            app.cache.evictIf(key -> key.equals(4));
            seen.add(app.lru.oldestFirst());
            app.cache.clear();
            return seen.add(app.lru.oldestFirst());
        };

        app.commit(status -> {
            afterCommit(writes);
            app.context.publishEvent(new AfterCommit(writes));
        });

        assertThat(seen).containsExactly(List.of(2), List.of(), List.of(2), List.of());
    }

    @ParameterizedTest
    @MethodSource("jdbc")
    void aWriteInAListenerLeavesNoOldValueThoughItCommitsOnlyWithTheCleanUp(Setup setup) throws Exception {
        App app = app(setup);
        List<String> seen = new ArrayList<>();

        app.commit(status -> app.context.publishEvent(new AfterCommit(() -> {
            app.methods.evict(1, () -> app.rename(1, "new"));
            app.methods.put(2, () -> app.rename(2, "new"));
            return seen.addAll(List.of(app.findElsewhere(1), app.findElsewhere(2)));
        })));

        assertThat(seen).containsOnly("old");
        assertThat(List.of(app.find(1), app.find(2))).containsOnly("new");
        assertThat(app.lru.oldestFirst()).containsExactly(1, 2);
    }

    static Stream<Setup> jdbc() {
        return Setup.bothRoutesAndOrders(Backend.JDBC);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aListenersOwnTransactionIsOneLikeAnyOther(Setup setup) throws Exception {
        App app = app(setup);

        app.commit(status -> app.context.publishEvent(new AfterCommit(() -> {
            app.transactional.putApart(1, () -> app.rename(1, "committed"));
            app.commit(App.propagation(PROPAGATION_REQUIRES_NEW), own -> {
                app.methods.put(2, () -> app.rename(2, "undone"));
                own.setRollbackOnly();
            });
            return null;
        })));

        assertThat(List.of(app.find(1), app.find(2))).containsExactly("committed", "old");
    }

    @ParameterizedTest
    @MethodSource("setups")
    void whatACallbackLoadsFromTheEndedSessionIsNotStored(Setup setup) {
        App app = app(setup);
        List<String> seen = new ArrayList<>();

        app.commit(status -> {
            app.row(1);
            Work.elsewhere(() -> app.update(1, "new"));
            app.context.publishEvent(new AfterCommit(() -> seen.add(app.find(1))));
        });
        app.rollBack(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int outcome) {
                        seen.add(Work.unchecked(() -> app.methods.plain(2, () -> "undone")));
                    }
                }));

        assertThat(seen).hasSize(2);
        assertThat(app.lru.size()).isZero();
    }
}
