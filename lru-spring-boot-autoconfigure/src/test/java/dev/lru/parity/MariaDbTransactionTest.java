package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.testing.MariaDb;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.annotation.Propagation;

/** Rules 10 and 11 on MariaDB, which reads from a snapshot by default and ends a transaction at a deadlock. */
class MariaDbTransactionTest {

    private static String url;
    private static ParityApp app;
    private static CachedTitles titles;

    @BeforeAll
    static void start() {
        url = MariaDb.newDatabase();
        CachedTitles.createTable(new JdbcTemplate(new DriverManagerDataSource(url)));
        app = ParityApp.on(Stack.LRU).jdbc(new CountingPool(url, 3, false)).start();
        titles = new CachedTitles(app.calls(), app.sql());
    }

    @AfterAll
    static void stop() {
        if (app != null) {
            app.close();
        }
    }

    @BeforeEach
    void restoreTheTitles() {
        app.inTransaction(false, () -> app.sql().update("update book set title = 'old'"));
        app.clearCaches();
    }

    @Test
    void aCaughtDeadlockDropsWhatWasPutAndLoadedBeforeIt() {
        app.inTransaction(false, () -> {
            titles.updateAndPut(1, "new");
            titles.updateAndEvict(2, "new");
            titles.cached(2);
            loseADeadlock();
            return null;
        });

        assertThat(List.of(titles.row(1), titles.cached(1), titles.cached(2))).containsOnly("old");
    }

    @Test
    void statementsAfterACaughtDeadlockDoNotHideIt() {
        app.inTransaction(false, () -> {
            titles.updateAndPut(1, "new");
            loseADeadlock();
            return titles.updateAndPut(2, "new");
        });

        assertThat(List.of(titles.row(1), titles.cached(1))).containsOnly("old");
        assertThat(List.of(titles.row(2), titles.cached(2))).containsOnly("new");
    }

    @Test
    void aCaughtDuplicateKeyEndsNoTransactionSoThePutIsKept() {
        app.inTransaction(false, () -> {
            titles.updateAndPut(1, "new");
            return assertThatThrownBy(() -> app.sql().update("insert into book values (1, 'twice')"))
                    .isInstanceOf(DuplicateKeyException.class);
        });

        assertThat(app.cache(CachedCalls.INNER).get(1, String.class)).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource(names = {"REQUIRED", "SUPPORTS", "NOT_SUPPORTED", "NEVER"})
    void aLoadFromAnOldSnapshotIsNotStored(Propagation propagation) {
        String loaded = app.inScope(propagation, () -> {
            titles.row(2);
            Background.run(() -> app.inTransaction(false, () -> titles.updateAndEvict(1, "new")));
            return titles.cached(1);
        });

        assertThat(loaded).isEqualTo("old");
        assertThat(titles.cached(1)).isEqualTo("new");
    }

    @Test
    void aLoadInASupportsScopeIsStoredIfNothingWasWritten() {
        app.inScope(Propagation.SUPPORTS, () -> titles.cached(1));
        assertThat(app.cache(CachedCalls.INNER).get(1, String.class)).isEqualTo("old");
    }

    /** The caller has locked row 1. InnoDB rolls back the side that changed fewer rows, whichever side waits first. */
    private static void loseADeadlock() {
        try (SingleConnectionDataSource connection = new SingleConnectionDataSource(url, true)) {
            JdbcTemplate rival = new JdbcTemplate(connection);
            rival.execute("begin");
            for (int id = 5; id <= CachedTitles.ROWS; id++) {
                rival.update("update book set title = 'rival' where id = ?", id);
            }
            Background<Integer> blocked =
                    Background.start(() -> rival.update("update book set title = 'rival' where id = 1"));
            assertThatThrownBy(() -> titles.update(5, "lost")).isInstanceOf(PessimisticLockingFailureException.class);
            blocked.result();
            rival.execute("rollback");
        }
    }
}
