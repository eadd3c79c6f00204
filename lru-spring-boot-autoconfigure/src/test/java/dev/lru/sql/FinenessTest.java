package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a write must leave alone. */
class FinenessTest {

    private static final String ONE = "select title from fine_book where id = 1";
    private static final String TWO = "select * from fine_book where id = 2";
    private static final String MISSING = "select title from fine_book where id = 9";
    private static final String OF_ANN = "select id, title from fine_book where author_id = 1 order by id";
    private static final String OF_BO = "select id, title from fine_book where author_id = 2 order by id";
    private static final String OF_CY = "select * from fine_book where author_id = 3 order by id";
    private static final String SEARCH = "select id from fine_book where title like 'B%'";
    private static final String AUTHORS = "select name from fine_author order by id";
    private static final String AUDIT = "select count(*) from fine_audit";
    private static final String[] ALL = {ONE, TWO, MISSING, OF_ANN, OF_BO, OF_CY, SEARCH, AUTHORS};

    @ParameterizedTest
    @EnumSource
    void aWriteEvictsOnlyWhatItsRowsCanChange(Server server) {
        try (SqlApp app = new SqlApp(server.newDatabase())) {
            app.run(
                    "create table fine_author (id int primary key, name varchar(9))",
                    "create table fine_book (id bigint primary key, title varchar(9), author_id int, updated_at timestamp null,"
                            + " foreign key (author_id) references fine_author (id) on delete cascade)",
                    "create table fine_audit (book bigint)",
                    "insert into fine_author values (1, 'Ann'), (2, 'Bo'), (3, 'Cy')",
                    "insert into fine_book (id, title, author_id) values (1, 'A', 1), (2, 'B', 2), (3, 'C', 3)");
            app.run(triggers(server));

            assertThat(app.evictedBy(() -> app.jdbc.update("update fine_book set title = ? where id = ?", "Z", 1), ALL))
                    .containsExactly(ONE, OF_ANN, SEARCH);
            assertThat(app.evictedBy(
                            () -> app.jdbc.update("update fine_book set author_id = ? where id = ?", 2, 1), ALL))
                    .containsExactly(ONE, OF_ANN, OF_BO, SEARCH);
            assertThat(app.evictedBy("insert into fine_book (id, title, author_id) values (9, 'I', 3)", ALL))
                    .containsExactly(MISSING, OF_CY, SEARCH);
            assertThat(app.evictedBy("delete from fine_book where id = 9", ALL))
                    .containsExactly(MISSING, OF_CY, SEARCH);
            assertThat(app.evictedBy("update fine_author set name = 'Ada' where id = 1", ALL))
                    .containsExactly(AUTHORS);
            assertThat(app.evictedBy("insert into fine_audit values (0)", ALL)).isEmpty();
            List<Object[]> batch =
                    IntStream.of(3, 7).mapToObj(id -> new Object[] {id}).toList();
            assertThat(app.evictedBy(
                            () -> app.jdbc.batchUpdate("update fine_book set title = 'Y' where id = ?", batch), ALL))
                    .containsExactly(OF_CY, SEARCH);
            assertThat(app.evictedBy("update fine_book set title = 'X' where id = 3", AUDIT))
                    .hasSize(server == Server.H2 ? 0 : 1);
            assertThat(app.evictedBy("delete from fine_author where id = 2", ALL))
                    .containsExactly(ALL);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCascadeIsFollowedFromAnyKindOfKey(Server server) {
        String lines = "select b from line";
        String labels = "select code from label";
        String notes = "select count(*) from note";
        try (SqlApp app = new SqlApp(server.newDatabase())) {
            app.run(
                    "create table pair (a int, b int, code int unique, primary key (a, b))",
                    "create table line (a int, b int, foreign key (a, b) references pair (a, b) on update cascade)",
                    "create table label (code int, foreign key (code) references pair (code) on delete set null)",
                    "create table note (code int, foreign key (code) references pair (code))",
                    "insert into pair values (1, 1, 1)",
                    "insert into line values (1, 1)",
                    "insert into label values (1)");

            assertThat(app.evictedBy("update pair set b = 2 where a = 1", lines, labels, notes))
                    .containsExactly(lines);
            app.run("delete from line");
            assertThat(app.evictedBy("delete from pair where a = 1", lines, labels, notes))
                    .containsExactly(labels);
        }
    }

    private static String[] triggers(Server server) {
        return switch (server) {
            case POSTGRESQL ->
                new String[] {
                    "create function touch() returns trigger language plpgsql as $$begin new.updated_at := now(); return new; end$$",
                    "create trigger touch before update on fine_book for each row execute function touch()",
                    "create function audit() returns trigger language plpgsql as $$begin if tg_op = 'UPDATE' then"
                            + " insert into fine_audit values (new.id); end if; return null; end$$",
                    "create trigger audit after update or delete on fine_book for each row execute function audit()"
                };
            case MARIADB ->
                new String[] {
                    "create trigger touch before update on fine_book for each row set new.updated_at = now()",
                    "create trigger audit after update on fine_book for each row begin insert into fine_audit values (new.id); end"
                };
            case H2 -> new String[0];
        };
    }
}
