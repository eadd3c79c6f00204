package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgStatement;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The ways in which a statement comes to a table that it does not plainly name, on PostgreSQL. */
class ReachTest {

    private static final String STOCK = "select sum(n) from stock";
    private static final String OTHER = "select count(*) from other";

    private static SqlApp app;

    @BeforeAll
    static void start() {
        app = new SqlApp(Server.POSTGRESQL.newDatabase());
        app.run("""
                create table stock (id int primary key, n int);
                create table other (id int primary key);
                create table visit (n int);
                create table note (id int primary key, body jsonb);
                insert into stock values (1, 0);
                insert into note values (1, '{}');
                create schema depot;
                create table depot."Bin" ("Id" int primary key, n int);
                create table event (id int, day int) partition by range (day);
                create table event_early partition of event for values from (0) to (10);
                create view inner_view as select * from stock;
                create view outer_view as select n from inner_view;
                create function level() returns int language plpgsql stable as $$begin return (select max(n) from stock); end$$;
                create function restock() returns int language sql as 'update stock set n = n + 1 returning n';
                create function indirect() returns int language plpgsql as $$begin return restock(); end$$;
                create function dynamic() returns int language plpgsql as $$begin execute 'update st' || 'ock set n = n + 1'; return 1; end$$;
                create view by_function as select level();
                create table defaulted (id int primary key, n int default restock());
                create table ruled (id int);
                create rule also as on insert to ruled do also update stock set n = n + 1;
                create table parcel (id int primary key, route_id int);
                create function reroute() returns trigger language plpgsql as $$begin new.route_id := 9; return new; end$$;
                create trigger reroute before insert on parcel for each row execute function reroute();
                create table guarded (id int primary key);
                create policy visible on guarded using (id <= (select max(n) from stock))
                """);
    }

    @AfterAll
    static void stop() {
        if (app != null) {
            app.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            select * from outer_view # update stock set n = n + 1 where id = 1
            select * from by_function # update stock set n = n + 1 where id = 1
            select level() from note where id = 1 # update stock set n = n + 1 where id = 1
            select * from guarded where id = 1 # update stock set n = n + 1 where id = 1
            select id from note order by id limit (select max(n) from stock) # update stock set n = n + 1
            table stock # update inner_view set n = n + 1
            select * from only stock where id = 1 # select indirect()
            with stock as (select * from stock) select * from stock # insert into defaulted (id) values (1)
            select $$'$$, E'\\'', n /* /* */ ' */ from stock where id = 1 # with up as (update stock set n = n + 1 returning n) select * from up
            select n from stock where id = 1 # select 1; update stock set n = n + 1 where id = 1
            select n from stock where id = 1 # merge into stock s using note o on o.id = s.id when matched then update set n = n + 1
            select n from stock where id = 1 # update stock s set (n) = (select s.n + 1) from note o where o.id = s.id
            select n from stock where id = 1 and true or n > 0 and id = 2 # update stock set n = n + 1 where id = 1
            select n from stock where id = 1 # update stock set n = n + 1 where id = 7 or n >= 0
            select id from parcel where route_id = 9 # insert into parcel values (1, 1)
            select count(*) from event # insert into event_early values (1, 1)
            select count(*) from event_early # insert into event values (1, 1)
            select * from depot."Bin" where "Id" = 1 # insert into depot."Bin" values (1, 1)
            """)
    void aWriteReachesItsReaderAndNoOther(String read, String write) {
        assertThat(app.evictedBy(write, read, OTHER)).containsExactly(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            select dynamic()
            insert into ruled values (1)
            do $$begin update stock set n = n + 1; end$$
            truncate event
            """)
    void whatIsNotUnderstoodWritesEverything(String write) {
        assertThat(app.evictedBy(write, STOCK, OTHER)).containsExactly(STOCK, OTHER);
    }

    @Test
    void anUnknownTableCountsAsEveryTable() {
        String read = "select count(*) from note, pg_namespace";

        assertThat(app.evictedBy("update stock set n = n + 1 where id = 1", read))
                .containsExactly(read);
    }

    @Test
    void theCatalogueIsReadAgainAfterDdl() {
        app.run("create table late (id int primary key)");
        assertThat(app.evictedBy("insert into late values (1)", STOCK)).isEmpty();

        app.run(
                "create function pass() returns trigger language plpgsql as $$begin perform restock(); return null; end$$",
                "create trigger pass after insert on late for each row execute function pass()");

        assertThat(app.evictedBy("insert into late values (2)", STOCK, OTHER)).containsExactly(STOCK);
    }

    @Test
    void theCatalogueIsNotReadAheadOfAStatementThatMustComeFirst() {
        app.run("create table prompt (id int)");

        List<String> level = app.transaction().execute(status -> {
            app.run("set transaction isolation level serializable");
            return app.fresh("select current_setting('transaction_isolation') from stock");
        });

        assertThat(level).containsExactly("serializable");
    }

    @ParameterizedTest
    @CsvSource({
        "set transaction isolation level serializable",
        "begin isolation level serializable",
        "set local transaction_isolation = serializable"
    })
    void theCatalogueIsNotReadAheadOfATextThatSetsTheIsolation(String opening) {
        app.run("drop table if exists hasty", "create table hasty (id int)");

        List<String> level = app.transaction().execute(status -> {
            app.run(opening + "; update stock set n = n + 1");
            return app.fresh("show transaction_isolation");
        });

        assertThat(level).containsExactly("serializable");
    }

    @Test
    void theCatalogueTakesNoSnapshotAheadOfALock() throws Exception {
        String url = app.context.getEnvironment().getProperty("spring.datasource.url");
        TransactionTemplate repeatable = app.transaction();
        repeatable.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        app.run("create table turn (n int)", "insert into turn values (0)", "alter table turn add m int");

        // Not the application's connection, which would read the catalogue before the waiter does.
        try (SingleConnectionDataSource other = new SingleConnectionDataSource(url, true)) {
            JdbcTemplate holder = new JdbcTemplate(other);
            holder.execute("begin; update turn set n = n + 1");
            CompletableFuture<Void> waiter = CompletableFuture.runAsync(() ->
                    repeatable.executeWithoutResult(status -> app.run("lock table turn; update turn set n = n + 1")));
            await().until(() -> !SqlApp.rows(
                            holder, "select 1 from pg_locks where relation = 'turn'::regclass and not granted")
                    .isEmpty());
            holder.execute("commit");
            waiter.get(1, TimeUnit.MINUTES);
        }

        assertThat(app.fresh("select n from turn")).containsExactly("2");
    }

    @Test
    void aTransactionThatIsBegunByTextKeepsItsRowsToItself() throws SQLException {
        List<String> before = app.fresh(STOCK);
        try (Connection connection = app.dataSource.getConnection()) {
            JdbcTemplate raw = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            raw.execute("begin");
            raw.execute("update stock set n = n + 1");
            assertThat(app.cached(STOCK + "[]", () -> SqlApp.rows(raw, STOCK))).isNotEqualTo(before);
            assertThat(app.query(STOCK)).isEqualTo(before);
            raw.execute("commit");

            assertThat(app.query(STOCK)).isNotEqualTo(before);
            assertThat(app.evictedBy(() -> {}, STOCK)).isEmpty();
        }
    }

    @Test
    void aLoadFromARawConnectionsOldSnapshotIsNotStored() throws SQLException {
        try (Connection connection = app.dataSource.getConnection()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            JdbcTemplate raw = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            List<String> old = SqlApp.rows(raw, STOCK);
            CompletableFuture.runAsync(() -> app.run("update stock set n = n + 1"))
                    .join();

            assertThat(app.cached(STOCK + "[]", () -> SqlApp.rows(raw, STOCK))).isEqualTo(old);
            connection.rollback();

            assertThat(app.query(STOCK)).isNotEqualTo(old);
        }
    }

    @Test
    void copyThroughTheDriversOwnInterfaceEvictsEverything() throws SQLException, IOException {
        List<String> before = app.query("select count(*) from event");
        try (Connection connection = app.dataSource.getConnection()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy event from stdin", new StringReader("1\t2\n"));
        }

        assertThat(app.query("select count(*) from event")).isNotEqualTo(before);
    }

    @Test
    void aWriteThroughAnUnwrappedStatementEvicts() throws SQLException {
        List<String> before = app.query(STOCK);
        try (Connection connection = app.dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.unwrap(PgStatement.class).execute("update stock set n = n + 1");
        }

        assertThat(app.query(STOCK)).isNotEqualTo(before);
    }

    @Test
    void theResultOfAFunctionGoesWithItsDefinition() {
        String define = "create or replace function rate() returns int language sql as 'select %d'";
        app.run(define.formatted(19));

        assertThat(app.evictedBy(define.formatted(20), "select rate()")).hasSize(1);
    }

    @Test
    void aQueryOfAMegabyteEvictsNothing() {
        String query = "select n from stock where '" + "x".repeat(1 << 20) + "' <> ''";

        assertThat(app.evictedBy(query, STOCK, OTHER)).isEmpty();
    }

    @Test
    void anUpdatableResultSetEvicts() throws SQLException {
        List<String> before = app.query(STOCK);
        try (Connection connection = app.dataSource.getConnection();
                Statement statement =
                        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
                ResultSet rows = statement.executeQuery("select id, n from stock")) {
            rows.next();
            rows.updateInt("n", rows.getInt("n") + 1);
            rows.updateRow();
        }

        assertThat(app.query(STOCK)).isNotEqualTo(before);
    }

    @Test
    void anArrayOfKeysNarrowsARead() {
        Runnable read = () -> app.query("select n from stock where id = any(?)", (Object) new Integer[] {1, 2});
        read.run();
        int loads = app.loads.get();

        app.run("delete from stock where id = 3");
        read.run();
        assertThat(app.loads).hasValue(loads);

        app.run("update stock set n = n + 1 where id = 1");
        read.run();
        assertThat(app.loads).hasValue(loads + 1);
    }

    @Test
    void aResultThatIsFetchedAfterExecuteShowsItsRowsToo() {
        Runnable read = () -> app.cached(
                "executed",
                () -> app.jdbc.execute(
                        "select id from note where id = 1",
                        (PreparedStatement query) ->
                                query.execute() && query.getResultSet().next()));
        read.run();
        int loads = app.loads.get();

        app.run("insert into note (id) values (3)");
        read.run();
        assertThat(app.loads).hasValue(loads);

        app.run("update note set body = '[]' where id = 1");
        read.run();
        assertThat(app.loads).hasValue(loads + 1);
    }

    @Test
    void labelsPassOutwardThroughAnyCache() {
        app.cached("outer", () -> app.cached.withoutAutoEvict("inner", () -> app.fresh(STOCK)));
        app.query(STOCK);
        app.cached.withoutAutoEvict("over a hit", () -> app.query(STOCK));
        List<String> own = app.cached.withoutAutoEvict("own query", () -> app.fresh(STOCK));
        app.cached("no SQL", () -> "kept");

        app.run("update stock set n = n + 1");

        assertThat(app.cached("outer", () -> List.of("again"))).containsExactly("again");
        assertThat(app.cached.withoutAutoEvict("over a hit", () -> List.of("again")))
                .containsExactly("again");
        assertThat(app.cached.withoutAutoEvict("own query", () -> List.of("again")))
                .isEqualTo(own);
        assertThat(app.cached("no SQL", () -> "again")).isEqualTo("kept");
    }

    @Test
    void aLoadThatChangesWhatItReadIsNotStoredButOneThatLogsIs() {
        app.cached("changes", () -> app.fresh(STOCK) + " " + app.jdbc.update("update stock set n = n + 1"));
        app.cached("logs", () -> app.fresh(STOCK) + " " + app.jdbc.update("insert into visit values (2)"));

        assertThat(app.cached("changes", () -> "again")).isEqualTo("again");
        assertThat(app.cached("logs", () -> "again")).isNotEqualTo("again");
    }
}
