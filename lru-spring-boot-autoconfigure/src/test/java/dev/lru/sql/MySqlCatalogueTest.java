package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.testing.MariaDb;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** MySQL and MariaDB show each user a part of the catalogue. In these statements, DB is the test's database. */
class MySqlCatalogueTest {

    private static final String STOCK = "select n from stock";
    private static final String OTHER = "select count(*) from other";
    private static final String SALE = "insert into sale values (1)";
    private static final String RESTOCK = "begin update DB.stock set n = n + 1; return 1; end";

    private final String url = MariaDb.newDatabase();
    private final SingleConnectionDataSource connection = new SingleConnectionDataSource(url, true);
    private final JdbcTemplate owner = new JdbcTemplate(connection);
    private final String database = owner.queryForObject("select database()", String.class);

    @BeforeEach
    void createTables() {
        asOwner(
                "create table stock (n int)",
                "create table sale (id int)",
                "create table other (id int)",
                "insert into stock values (0)",
                "create database DB_more",
                "create user DB",
                "grant select, insert, update on DB.* to DB");
    }

    @AfterEach
    void dropTables() {
        asOwner("drop database DB_more", "drop database DB");
        connection.destroy();
    }

    private void asOwner(String... statements) {
        for (String statement : statements) {
            owner.execute(statement.replace("DB", database));
        }
    }

    private SqlApp start() {
        return new SqlApp(url.replace("user=root", "user=" + database));
    }

    private void addTrigger(String body) {
        asOwner("create trigger sold after insert on sale for each row " + body);
    }

    @ParameterizedTest
    @ValueSource(strings = {"usage on *.*", "all on DB_more.*", "trigger on DB.other"})
    void aTriggerThatTheUserCannotSeeWritesEverything(String privilege) {
        asOwner("grant " + privilege + " to DB");
        addTrigger("update stock set n = n + 1");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy(SALE, STOCK, OTHER)).containsExactly(STOCK, OTHER);
            assertThat(app.evictedBy("select hex(id) from sale", STOCK)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"trigger, execute on DB.*", "all on *.*"})
    void aTriggerThatTheUserSeesWritesItsTables(String privilege) {
        asOwner("grant " + privilege + " to DB");
        addTrigger("update stock set n = n + 1");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy(SALE, STOCK, OTHER)).containsExactly(STOCK);
        }
    }

    @Test
    void aGrantMayNameSchemasByAPatternAndComeFromARole() {
        asOwner("revoke all on DB.* from DB", "create role DB_role", "grant all on `DB%`.* to DB_role");
        asOwner("grant DB_role to DB");
        boolean mariaDb = url.startsWith("jdbc:mariadb");
        asOwner("set default role DB_role " + (mariaDb ? "for" : "to") + " DB");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy("update stock set n = 1", STOCK, OTHER)).containsExactly(STOCK);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"trigger", "trigger, execute"})
    void aFunctionThatTheUserCannotSeeOrReadWritesEverything(String privileges) {
        asOwner("grant " + privileges + " on DB.* to DB", "create function restock() returns int " + RESTOCK);
        addTrigger("set @done = restock()");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy(SALE, STOCK, OTHER)).containsExactly(STOCK, OTHER);
        }
    }

    @Test
    void soDoesAFunctionOfAHiddenSchema() {
        asOwner("grant all on DB.* to DB", "create function DB_more.restock() returns int " + RESTOCK);
        addTrigger("set @done = DB_more.restock()");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy(SALE, STOCK, OTHER)).containsExactly(STOCK, OTHER);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"trigger, execute", "trigger, show view"})
    void aViewWhoseTextOrFunctionIsHiddenReadsEverything(String privileges) {
        asOwner(
                "grant " + privileges + " on DB.* to DB",
                "create function amount() returns int return (select n from stock)",
                "create view shown as select amount() n");
        try (SqlApp app = start()) {
            assertThat(app.evictedBy("update stock set n = 1", "select n from shown", OTHER))
                    .containsExactly("select n from shown");
        }
    }

    @Test
    void quotesInsideADefinitionsTextsHideNoStatement() {
        String body = "begin set @a = 'can''t'; update stock set n = n + 1; set @b = 'won''t', @c = 'a\\\\'; end";
        asOwner("grant all on *.* to DB", "create procedure restock() comment 'it''s' " + body);
        addTrigger(body.replace(", @c = 'a\\\\'", ""));
        try (SqlApp app = start()) {
            assertThat(app.evictedBy(SALE, STOCK, OTHER)).containsExactly(STOCK);
            assertThat(app.evictedBy("call restock()", STOCK, OTHER)).containsExactly(STOCK);
        }
    }

    @Test
    void aWriterThatKnowsNoKeysReachesAReaderThatDoes() {
        asOwner(
                "grant all on DB.* to DB",
                "create table item (id int primary key)",
                "create table DB_more.item (code int)");
        try (SqlApp app = start()) {
            JdbcTemplate seesBoth =
                    new JdbcTemplate(app.context.getBean(AutoEvict.class).watch(connection));
            String read = "select id from item where id = 1";

            assertThat(app.evictedBy(() -> seesBoth.update("insert into item values (1)"), read))
                    .containsExactly(read);
        }
    }

    @Test
    void theCatalogueIsNotReadBetweenAQueryAndTheCountOfItsRows() {
        asOwner("grant all on DB.* to DB");
        try (SqlApp app = start()) {
            JdbcTemplate session =
                    new JdbcTemplate(app.context.getBean(AutoEvict.class).watch(connection));
            session.queryForList("select sql_calc_found_rows n from stock, (select 1 union select 2) two limit 1");
            app.run("create table late (id int)");

            assertThat(session.queryForObject("select found_rows()", Integer.class))
                    .isEqualTo(2);
        }
    }
}
