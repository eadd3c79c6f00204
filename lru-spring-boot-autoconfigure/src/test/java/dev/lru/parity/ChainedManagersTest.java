package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.data.transaction.ChainedTransactionManager;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Rule 11 under a chain of transaction managers that are no beans. The chain commits its last member first. */
@SuppressWarnings("deprecation")
class ChainedManagersTest {

    @AutoClose
    private final CountingPool books = CountingPool.onH2(2);

    @AutoClose
    private final CountingPool orders = CountingPool.onH2(2);

    @AutoClose
    private ParityApp app;

    private CachedTitles titles;
    private Runnable beforeBooksCommit = () -> {};

    private void start(boolean booksCommitLast) {
        PlatformTransactionManager ofOrders = new DataSourceTransactionManager(orders);
        PlatformTransactionManager ofBooks = new DataSourceTransactionManager(books) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                beforeBooksCommit.run();
                super.doCommit(status);
            }
        };
        app = ParityApp.on(Stack.LRU)
                .bean(
                        PlatformTransactionManager.class,
                        booksCommitLast
                                ? new ChainedTransactionManager(ofBooks, ofOrders)
                                : new ChainedTransactionManager(ofOrders, ofBooks))
                .automatic(TransactionAutoConfiguration.class)
                .start();
        titles = new CachedTitles(app.calls(), new JdbcTemplate(books));
        CachedTitles.createTable(titles.sql());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReaderBeforeTheLastCommitNeitherSeesTheNewTitleNorLeavesTheOld(boolean booksCommitLast) {
        start(booksCommitLast);
        List<String> seen = new ArrayList<>();
        beforeBooksCommit = () -> Background.run(() -> seen.addAll(List.of(titles.cached(1), titles.cached(2))));

        app.inTransaction(false, () -> titles.updateAndEvict(1, "new") + titles.updateAndPut(2, "new"));

        assertThat(seen).containsExactly("old", "old");
        assertThat(List.of(titles.cached(1), titles.cached(2))).containsExactly("new", "new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailedCommitLeavesNeitherPutNorLoad(boolean booksCommitLast) {
        start(booksCommitLast);
        beforeBooksCommit = () -> {
            throw new IllegalStateException("The commit fails");
        };

        assertThatThrownBy(() -> app.inTransaction(
                        false,
                        () -> titles.updateAndPut(1, "new") + titles.updateAndEvict(2, "new") + titles.cached(2)))
                .isInstanceOf(TransactionException.class);

        assertThat(List.of(titles.row(1), titles.cached(1), titles.cached(2))).containsOnly("old");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommittedPutIsKept(boolean booksCommitLast) {
        start(booksCommitLast);

        app.inTransaction(false, () -> titles.updateAndPut(1, "new"));

        assertThat(app.cache(CachedCalls.INNER).get(1, String.class)).isEqualTo("new");
    }
}
