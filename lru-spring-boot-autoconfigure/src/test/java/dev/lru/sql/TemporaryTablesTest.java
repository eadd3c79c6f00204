package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TemporaryTablesTest {

    private static final String STOCK = "select sum(n) from stock";
    private static final String OTHER = "select count(*) from other";
    private static final String PICKED = "select count(*) from picked";

    /** A temporary table belongs to one connection. */
    private static SqlApp start(Server server) {
        SqlApp app = new SqlApp(server.newDatabase(), "spring.datasource.hikari.maximum-pool-size=1");
        app.run(
                "create table stock (id int primary key, n int)",
                "create table other (id int)",
                "insert into stock values (1, 0)");
        return app;
    }

    @ParameterizedTest
    @EnumSource
    void workInATemporaryTableEvictsOnlyWhatItChanges(Server server) {
        try (SqlApp app = start(server)) {
            Runnable work = () -> app.run(
                    "drop table if exists picked",
                    "create temporary table picked (id int primary key, n int)",
                    "create index by_n on picked (n)",
                    "insert into picked select id, n from stock",
                    "update picked set n = 2 where id = 1",
                    "create temporary table if not exists copied as select * from picked",
                    "truncate table copied",
                    server == Server.MARIADB ? "drop temporary table copied" : "drop table copied");

            assertThat(app.evictedBy(work, STOCK, OTHER))
                    .as("a drop of a name that is new")
                    .hasSize(2);
            assertThat(app.evictedBy(work, STOCK, OTHER)).isEmpty();
            assertThat(app.evictedBy("update stock set n = 1 where id in (select id from picked)", STOCK, OTHER))
                    .containsExactly(STOCK);
            assertThat(app.evictedBy("delete from picked", PICKED, STOCK)).containsExactly(PICKED);
            assertThat(app.evictedBy("insert into other values (1)", PICKED, STOCK))
                    .containsExactly(PICKED);
        }
    }

    @Test
    void aTableOfOneTransactionEvictsNothing() {
        try (SqlApp app = start(Server.POSTGRESQL)) {
            Runnable work = () -> app.transaction()
                    .executeWithoutResult(status -> app.run(
                            "create temp table brief on commit drop as select * from stock",
                            "create local temp table emptied (n int) on commit delete rows",
                            "insert into emptied select n from brief"));

            assertThat(app.evictedBy(work, STOCK, OTHER)).isEmpty();
        }
    }

    @Test
    void aTemporaryTableThatIsTiedToOthersCountsAsMore() {
        try (SqlApp app = start(Server.POSTGRESQL)) {
            app.run(
                    "create function restock() returns int language sql as 'update stock set n = n + 1 returning n'",
                    "create function pass() returns trigger language plpgsql as"
                            + " $$begin perform restock(); return null; end$$");

            assertEvictsStock(app, "create temp table heir () inherits (stock)", "insert into heir values (2, 1)");
            assertEvictsStock(
                    app, "create temp table filled (a int, b int default restock())", "insert into filled values (1)");
            assertEvictsStock(
                    app,
                    "select 1",
                    "create temp table gone as with d as (delete from stock returning n) select * from d");
            app.run("create temp table watched (a int)", "insert into stock values (1, 0)");
            assertEvictsStock(
                    app,
                    "create trigger pass after insert on watched for each row execute function pass()",
                    "insert into watched values (1)");
            assertEvictsStock(app, "create temp table if not exists watched (a int)", "insert into watched values (1)");
            assertEvictsStock(app, "select 1", "create temp table stock (n int)");
            assertEvictsStock(app, "select 1", "drop table watched, stock");
        }
    }

    private static void assertEvictsStock(SqlApp app, String setUp, String write) {
        app.run(setUp);
        assertThat(app.evictedBy(write, STOCK)).as(write).containsExactly(STOCK);
    }
}
