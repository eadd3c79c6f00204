package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** What was not committed is never cached, whoever runs the transaction, and an evict outlasts any outcome. */
class RollbackTest {

    /** One way to run a transaction, and the rows that take part in it. */
    enum Kind {
        JPA,
        JDBC,
        WITHOUT_SYNCHRONIZATION,
        NO_BEAN,
        NO_BEAN_WITHOUT_SYNCHRONIZATION,
        JTA_BY_SPRING,
        JTA_OUTSIDE_SPRING,
        JTA_OUTSIDE_WITH_A_SPRING_SCOPE,
        AROUND_ANOTHER_MANAGERS,
        INSIDE_ANOTHER_MANAGERS;

        Rows rows(Shop shop) {
            return this == JPA ? shop.rows : name().startsWith("JTA") ? shop.jtaRows : shop.otherRows;
        }

        void run(Shop shop, boolean commits, Shop.Body body) throws Exception {
            switch (this) {
                case JPA -> Shop.run(shop.template("transactionManager"), commits, body);
                case JDBC -> Shop.run(shop.template("other"), commits, body);
                case WITHOUT_SYNCHRONIZATION -> Shop.run(shop.template("unsynchronized"), commits, body);
                case NO_BEAN, NO_BEAN_WITHOUT_SYNCHRONIZATION -> {
                    JdbcTransactionManager manager =
                            new JdbcTransactionManager(shop.otherRows.jdbc().getDataSource());
                    if (this != NO_BEAN) {
                        manager.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);
                    }
                    Shop.run(new TransactionTemplate(manager), commits, body);
                }
                case JTA_BY_SPRING -> Shop.run(shop.template("jta"), commits, body);
                case JTA_OUTSIDE_SPRING -> Shop.inJta(commits, body);
                case JTA_OUTSIDE_WITH_A_SPRING_SCOPE -> Shop.inJta(commits, () -> shop.commit("jta", body));
                case AROUND_ANOTHER_MANAGERS -> Shop.run(shop.template("other"), commits, () -> shop.commit(body));
                case INSIDE_ANOTHER_MANAGERS -> shop.commit(() -> Shop.run(shop.template("other"), commits, body));
            }
        }
    }

    private final Shop shop = Shop.fresh();

    /** Changes rows 1, 2 and 3, and brings each into the cache in another way. */
    private void putAndLoad(Rows rows, String name) throws Exception {
        shop.names.put(1, () -> rows.rename(1, name));
        rows.rename(2, name);
        shop.names.find(2, () -> rows.name(2));
        shop.cache(Shop.NAMES).put(3, rows.rename(3, name));
    }

    private List<Object> cached() {
        return Stream.of(1, 2, 3).map(id -> shop.cached(Shop.NAMES, id)).toList();
    }

    @ParameterizedTest
    @EnumSource
    void aRollbackPublishesNothing(Kind kind) throws Exception {
        shop.request(() -> kind.run(shop, false, () -> {
            putAndLoad(kind.rows(shop), "undone");
            assertThat(cached()).containsOnlyNulls();
        }));

        assertThat(shop.rows.name(1)).isEqualTo("old1");
        assertThat(cached()).containsOnlyNulls();
    }

    /** Nothing reports how a transaction of the excluded kind ends. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NO_BEAN_WITHOUT_SYNCHRONIZATION")
    void aCommitPublishesEverything(Kind kind) throws Exception {
        shop.request(() -> kind.run(shop, true, () -> {
            putAndLoad(kind.rows(shop), "new");
            assertThat(shop.names.find(1, () -> "loaded")).isEqualTo("new");
            assertThat(cached()).containsOnlyNulls();
        }));

        assertThat(cached()).containsOnly("new");
    }

    @ParameterizedTest
    @EnumSource
    void whatOthersLoadBetweenAnEvictAndItsCommitDoesNotStay(Kind kind) throws Exception {
        shop.request(() -> kind.run(shop, true, () -> {
            shop.names.evict(1, () -> kind.rows(shop).rename(1, "new"));
            shop.request(() -> assertThat(shop.find(1)).isEqualTo("old1"));
            assertThat(shop.names.find(1, () -> kind.rows(shop).name(1))).isEqualTo("new");
        }));

        // The first request may be older than the moment at which an unreported end is noticed.
        shop.request(() -> assertThat(shop.find(1)).isEqualTo("new"));
        shop.request(() -> assertThat(shop.find(1)).isEqualTo("new"));
        assertThat(shop.cached(Shop.NAMES, 1)).isEqualTo("new");
    }

    /** With no Spring scope at all, nothing tells which connection a JTA transaction uses. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "JTA_OUTSIDE_SPRING")
    void aCommitThatPostgresTurnsIntoARollbackPublishesNothing(Kind kind) throws Exception {
        shop.request(() -> kind.run(shop, true, () -> {
            putAndLoad(kind.rows(shop), "undone");
            kind.rows(shop).catchDuplicateKey();
        }));

        assertThat(shop.rows.name(1)).isEqualTo("old1");
        assertThat(cached()).containsOnlyNulls();
    }

    @ParameterizedTest
    @EnumSource
    void aMethodThatCatchesADuplicateKeyStoresNothing(AdviceOrder order) throws Exception {
        Function<Rows, Callable<String>> failing = rows -> () -> {
            rows.rename(1, "undone");
            rows.catchDuplicateKey();
            return "undone";
        };
        shop.request(() -> {
            shop.names(order).put(1, failing.apply(shop.rows));
            shop.names(order).find(2, failing.apply(shop.rows));
            shop.names(order).putInJta(3, failing.apply(shop.jtaRows));
        });

        assertThat(cached()).containsOnlyNulls();
    }

    @Test
    void aFailedStatementThatASavepointUndoesSpoilsNothingLater() throws Exception {
        TransactionTemplate nested = shop.template("other");
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        shop.request(() -> shop.commit("other", () -> {
            Shop.run(nested, false, shop.otherRows::catchDuplicateKey);
            putAndLoad(shop.otherRows, "new");
        }));

        assertThat(cached()).containsOnly("new");
    }

    @ParameterizedTest
    @EnumSource
    void methodsThatJoinAJtaTransactionPublishOnlyWithItsRealCommit(AdviceOrder order) throws Exception {
        for (boolean commits : new boolean[] {false, true}) {
            shop.request(() -> Shop.inJta(commits, () -> {
                shop.names(order).putInJta(1, () -> shop.jtaRows.rename(1, "new"));
                shop.jtaRows.rename(2, "new");
                shop.names(order).findInJta(2, () -> shop.jtaRows.name(2));
                shop.names(order).evictInJta(3, () -> shop.jtaRows.rename(3, "new"));
                shop.request(() -> shop.find(3));
                assertThat(cached()).containsExactly(null, null, "old3");
            }));

            assertThat(cached()).containsExactly(commits ? "new" : null, commits ? "new" : null, null);
        }
    }

    @Test
    void aLaterScopeOfAJtaTransactionCanSpoilItsCommit() throws Exception {
        AdviceOrder order = AdviceOrder.CACHE_INSIDE;
        shop.request(() -> Shop.inJta(true, () -> {
            shop.names(order).putInJta(1, () -> shop.jtaRows.rename(1, "undone"));
            shop.names(order).putInJta(2, () -> {
                shop.jtaRows.catchDuplicateKey();
                return "undone";
            });
        }));

        assertThat(shop.rows.name(1)).isEqualTo("old1");
        assertThat(cached()).containsOnlyNulls();
    }

    @Test
    void aJtaTransactionThatCanOnlyRollBackStoresNothing() throws Exception {
        shop.request(() -> Shop.inJta(false, () -> {
            Jta.MANAGER.setRollbackOnly();
            shop.names.put(1, () -> "undone");
            shop.names.find(2, () -> "undone");
            shop.cache(Shop.NAMES).put(3, "undone");
        }));

        assertThat(cached()).containsOnlyNulls();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJtaTransactionThatIsSuspendedOutsideSpringDoesNotOwnTheNextOnesValues(boolean inAScope) throws Exception {
        Shop.Body put = () -> shop.names.put(1, () -> shop.jtaRows.rename(1, "new"));
        shop.request(() -> Shop.inJta(true, () -> {
            (inAScope ? (Shop.Body) () -> shop.commit("jta", put) : put).run();
            var suspended = Jta.MANAGER.suspend();
            Shop.inJta(false, () -> shop.names.put(2, () -> shop.jtaRows.rename(2, "undone")));
            assertThat(shop.find(1)).isEqualTo("old1");
            Jta.MANAGER.resume(suspended);
            assertThat(shop.find(1)).isEqualTo("new");
        }));

        assertThat(cached()).containsExactly("new", null, null);
    }

    @Test
    void theInnerManagersConnectionCountsWhileTheOuterManagersIsSuspended() throws Exception {
        TransactionTemplate outside = shop.template("transactionManager");
        outside.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
        shop.request(() -> shop.commit(() ->
                shop.rollBack("other", () -> Shop.run(outside, true, () -> putAndLoad(shop.otherRows, "undone")))));

        assertThat(shop.rows.name(1)).isEqualTo("old1");
        assertThat(cached()).containsOnlyNulls();
    }

    @Test
    void twoManagersThatAreNoBeansPublishOnlyIfBothCommit() throws Exception {
        TransactionTemplate inner = new TransactionTemplate(
                new JdbcTransactionManager(shop.rows.jdbc().getDataSource()));
        shop.request(() -> Kind.NO_BEAN.run(shop, false, () -> {
            shop.names.evict(3, () -> null);
            Shop.run(inner, true, () -> putAndLoad(shop.otherRows, "undone"));
        }));

        assertThat(cached()).containsOnlyNulls();
    }

    @Test
    void aCachedEntityThatIsEditedAndSavedGoesThoughTheSaveRollsBack() throws Exception {
        shop.request(() -> shop.products.entity(1));

        shop.request(() -> shop.rollBack(() -> {
            Product product = shop.products.entity(1);
            product.name = "undone";
            shop.products.save(product);
        }));

        shop.request(() -> assertThat(shop.products.entity(1).name).isEqualTo("old1"));
    }

    @Test
    void aCachedEntityThatIsEditedGoesThoughItsSaveThrows() throws Exception {
        shop.request(() -> shop.products.entity(1));

        shop.request(() -> {
            Product product = shop.products.entity(1);
            product.name = "too long".repeat(100);
            assertThatThrownBy(() -> shop.products.save(product)).isInstanceOf(DataIntegrityViolationException.class);
        });

        shop.request(() -> assertThat(shop.products.entity(1).name).isEqualTo("old1"));
    }

    @ParameterizedTest
    @EnumSource(names = {"JPA", "JDBC", "NO_BEAN", "JTA_BY_SPRING"})
    void aWriteInAListenerLeavesNoOldValue(Kind kind) throws Exception {
        Rows rows = kind == Kind.JTA_BY_SPRING ? shop.otherRows : kind.rows(shop);
        Callable<?> write = () -> {
            shop.names.evict(1, () -> rows.rename(1, "new"));
            shop.names.put(2, () -> rows.rename(2, "new"));
            shop.request(() -> List.of(shop.find(1), shop.find(2)));
            return null;
        };
        shop.request(
                () -> kind.run(shop, true, () -> shop.context.publishEvent(new ShopApplication.AfterCommit(write))));

        shop.request(() -> assertThat(List.of(shop.find(1), shop.find(2))).containsOnly("new"));
    }

    @Test
    void aChangeThatCommitsThoughItsMethodThrowsIsEvicted() throws Exception {
        shop.request(() -> shop.find(1));

        shop.request(() ->
                assertThatThrownBy(() -> shop.products.renameAndFail(1, "new")).isInstanceOf(IOException.class));

        shop.request(() -> assertThat(shop.find(1)).isEqualTo("new"));
    }

    @Test
    void aListenersChangeThatJpaNeverFlushesIsNotPut() throws Exception {
        Callable<?> write =
                () -> shop.names.put(1, () -> shop.repository.findById(1).orElseThrow().name = "lost");
        shop.request(() -> shop.commit(() -> shop.context.publishEvent(new ShopApplication.AfterCommit(write))));

        shop.request(() -> assertThat(shop.find(1)).isEqualTo("old1"));
    }

    @Test
    void whatIsLoadedAfterAnEarlyClearAndBeforeItsChangeDoesNotStay() throws Exception {
        shop.request(() -> shop.names.clearEarly(1, () -> {
            shop.request(() -> shop.find(1));
            return shop.rows.rename(1, "new");
        }));

        shop.request(() -> assertThat(shop.find(1)).isEqualTo("new"));
    }
}
