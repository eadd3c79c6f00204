package dev.lru.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.lru.cache.LruCacheManager;
import dev.lru.freshness.Caller;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.shop.Jta;
import dev.lru.freshness.transaction.Transaction;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.hibernate.Session;
import org.hibernate.StatelessSession;
import org.hibernate.engine.transaction.jta.platform.internal.JBossStandAloneJtaPlatform;
import org.junit.jupiter.api.Test;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest extends OnTwoShops {

    private final AtomicBoolean left = new AtomicBoolean();

    @Test
    void aRollbackLeavesNothingBehind() {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "new";
        writer.find(Book.class, 2L).author = writer.find(Author.class, 1L);
        writer.persist(new Author(3, "login3"));
        writer.flush();
        writer.clear();
        assertThat(writer.find(Author.class, 1L).books).hasSize(2);
        assertThat(Shop.titles(writer)).containsExactly("new", "old");
        writer.getTransaction().rollback();

        assertThat(here.booksBy(1)).containsExactly(1L);
        assertThat(here.idOf("login3")).isNull();
        assertCachedAgain("old");
    }

    @Test
    void ofTwoCommitsTheLaterStandsWhicheverReportsLast() {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "earlier";
        afterTheDatabaseCommits(writer, () -> here.rename(1, "later"));
        commit(writer);

        assertCachedAgain("later");
    }

    @Test
    void noOldValueIsServedBetweenTheCommitAndItsReport() {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "new";
        writer.flush();
        here.title(1);
        here.titles();
        afterTheDatabaseCommits(writer, () -> {
            assertThat(here.title(1)).isEqualTo("new");
            assertThat(here.titles()).containsExactly("new", "old");
        });

        commit(writer);
    }

    @Test
    void aTableStaysLockedUntilItsLastWriterEnds() {
        Session slow = begin(here);
        slow.find(Book.class, 1L).title = "slow";
        slow.flush();
        here.rename(2, "quick");

        assertThat(here.titles()).containsExactly("old", "quick");
        assertThat(Shop.titles(slow)).containsExactly("slow", "quick");
    }

    @Test
    void aBulkUpdateInTheSameTransactionOutranksAnEntitysState() {
        here.sessions().inTransaction(session -> {
            session.find(Book.class, 1L).title = "entity";
            session.flush();
            session.createMutationQuery("update Book set title = 'bulk'").executeUpdate();
        });

        assertCachedAgain("bulk");
    }

    @Test
    void aSessionThatSpansTransactionsReadsItsOwnCommitFromTheCache() {
        Session view = begin(here);
        view.find(Book.class, 1L).title = "new";
        view.getTransaction().commit();
        view.clear();

        assertThat(here.statementsOf(() -> assertThat(Shop.title(view, 1)).isEqualTo("new")))
                .isZero();
    }

    @Test
    void stateFromAnEarlierTransactionOfTheSessionLosesToAChangeInBetween() {
        Session view = open(here);
        Book book = view.find(Book.class, 1L);
        there.rename(1, "between");
        toHere.deliver();

        view.beginTransaction();
        book.author = null;
        commit(view);

        assertThat(here.region(BOOKS).oldestFirst()).isEmpty();
    }

    @Test
    void aSessionIsAsOldAsTheTransactionInWhichItOpens() {
        Transaction around = begin(true);
        there.rename(1, "new");
        toHere.deliver();

        within(around, () -> here.title(1));

        assertThat(here.region(BOOKS).oldestFirst()).isEmpty();
    }

    @Test
    void aForcedVersionIncrementKeepsTheRowOutUntilTheCommit() {
        Session writer = begin(here);
        writer.lock(writer.find(Author.class, 1L), LockModeType.PESSIMISTIC_FORCE_INCREMENT);
        here.login(1);
        commit(writer);

        assertThat(open(here).find(Author.class, 1L).version).isEqualTo(1);
    }

    @Test
    void aStatelessBulkUpdateKeepsTheRegionEmptyUntilTheCommit() {
        try (StatelessSession writer = here.sessions().openStatelessSession()) {
            writer.beginTransaction();
            writer.createMutationQuery("update Book set title = 'new'").executeUpdate();
            assertThat(here.title(1)).isEqualTo("old");
            writer.getTransaction().commit();
        }

        assertCachedAgain("new");
    }

    @Test
    void aFailedFlushLeavesNoLock() {
        Session writer = begin(here);
        writer.find(Author.class, 1L).tags.add("new");
        here.jdbc().update("update author set version = 7");
        assertThatException().isThrownBy(() -> commit(writer));

        assertThat(here.tags(1)).containsExactly("old");
        assertThat(here.statementsOf(() -> here.tags(1))).isZero();
    }

    @Test
    void aConnectionThatIsLostBeforeTheCommitLeavesNoLock() {
        Session writer = begin(here);
        writer.find(Book.class, 1L).title = "new";
        writer.flush();
        int backend = writer.createNativeQuery("select pg_backend_pid()", Integer.class)
                .getSingleResult();
        here.jdbc().queryForObject("select pg_terminate_backend(?, 10000)", Boolean.class, backend);

        assertThatException().isThrownBy(() -> writer.getTransaction().commit());
        writer.close();

        assertCachedAgain("old");
    }

    @Test
    void aCommitThatPostgresTurnsIntoARollbackStoresNothing() {
        JpaTransactionManager transactions = new JpaTransactionManager(here.sessions());
        transactions.setDataSource(database);
        transactions.setJpaDialect(new HibernateJpaDialect());
        EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(here.sessions());

        new TransactionTemplate(transactions).executeWithoutResult(status -> {
            entities.find(Book.class, 1L).title = "new";
            entities.persist(new Book(3, "third", null));
            entities.flush();
            assertThatException().isThrownBy(() -> here.jdbc().execute("select 1 / 0"));
        });

        assertThat(here.title(3)).isNull();
        assertCachedAgain("old");
    }

    @Test
    void aCommitAfterARollbackToASavepointStoresNothing() {
        Transaction around = begin(false);

        within(
                around,
                () -> here.sessions().inTransaction(session -> {
                    var savepoint = session.doReturningWork(connection -> connection.setSavepoint());
                    session.find(Book.class, 1L).title = "new";
                    session.flush();
                    session.doWork(connection -> connection.rollback(savepoint));
                    around.rollBackPart();
                }));

        assertCachedAgain("old");
    }

    @Test
    void aWeigherThatFailsAfterTheCommitLeavesNoLockAndFailsNoTransaction() {
        AtomicBoolean broken = new AtomicBoolean();
        try (LruCacheManager manager = new LruCacheManager(
                (name, builder) -> builder.maxWeight(100).weigher((key, value) -> broken.get() ? -1 : 1))) {
            Shop shop = start(manager, Map.of());
            shop.sessions().inTransaction(session -> {
                session.find(Book.class, 1L).title = "new";
                broken.set(true);
            });
            broken.set(false);

            assertThat(shop.title(1)).isEqualTo("new");
            assertThat(shop.statementsOf(() -> shop.title(1))).isZero();
            shop.sessions().close();
        }
    }

    @Test
    void aJtaTransactionKeepsItsLocksAfterItsSessionIsClosed() throws Exception {
        Map<String, ?> jta = Map.of(
                "jakarta.persistence.transactionType",
                "JTA",
                "jakarta.persistence.jtaDataSource",
                new Jta(database.getJdbcUrl(), database),
                "hibernate.transaction.jta.platform",
                new JBossStandAloneJtaPlatform(),
                "hibernate.discard_pc_on_close",
                true);
        try (LruCacheManager manager = new LruCacheManager()) {
            Shop shop = start(manager, jta);
            Jta.MANAGER.begin();
            shop.sessions().inSession(session -> {
                session.find(Book.class, 1L).title = "new";
                session.flush();
            });
            var suspended = Jta.MANAGER.suspend();
            assertThat(shop.title(1)).isEqualTo("old");
            assertThat(shop.region(BOOKS).oldestFirst()).isEmpty();
            Jta.MANAGER.resume(suspended);
            Jta.MANAGER.commit();

            assertThat(shop.title(1)).isEqualTo("new");
            assertThat(shop.statementsOf(() -> shop.title(1))).isZero();
            shop.sessions().close();
        }
    }

    /** The first book has this title, and neither it nor its table is locked. */
    private static void assertCachedAgain(String title) {
        Runnable read = () -> {
            assertThat(here.title(1)).isEqualTo(title);
            assertThat(here.titles()).first().isEqualTo(title);
        };
        read.run();
        assertThat(here.statementsOf(read)).isZero();
    }

    private Transaction begin(boolean readOnly) {
        return new Transaction(Moments.now(), readOnly, false) {
            @Override
            public boolean isOver() {
                return left.get();
            }
        };
    }

    private void within(Transaction transaction, Runnable work) {
        Caller.current().enter(transaction);
        try {
            work.run();
        } finally {
            left.set(true);
        }
    }
}
