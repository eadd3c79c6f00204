package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.ledger.Labels;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.info.GraphLayout;

class BoundedMemoryTest {

    private static final int ROWS = Integer.getInteger("sql.batch", 30_000);
    private static final String FIRST = "select n from stock where id = 1";
    private static final String LAST = "select n from stock where id = " + ROWS;
    private static final String OTHER = "select count(*) from other";

    private final SqlApp app = new SqlApp(Server.H2.newDatabase());

    @BeforeEach
    void createTables() {
        app.run(
                "create table stock (id int primary key, n int)",
                "create table other (id int)",
                "insert into stock values (1, 0), (" + ROWS + ", 0)");
    }

    @AfterEach
    void stop() {
        app.close();
    }

    @Test
    void aHugeBatchEvictsItsTableAndNoOther() {
        assertThat(app.evictedBy(this::updateEveryRow, FIRST, LAST, OTHER)).containsExactly(FIRST, LAST);
    }

    private void updateEveryRow() {
        try (Connection connection = app.dataSource.getConnection();
                PreparedStatement update = connection.prepareStatement("update stock set n = 1 where id = ?")) {
            connection.setAutoCommit(false);
            for (int id = 1; id <= ROWS; id++) {
                update.setInt(1, id);
                update.addBatch();
            }
            update.executeBatch();
            connection.commit();
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    @Test
    void aMillionRowsTakeNoMoreLabelsThanAThousand() {
        WriteSet written = new WriteSet();
        int section = Labels.sectionOfTable("stock");

        IntStream.range(0, 1_000_000).forEach(id -> written.add(Labels.of(section, id)));

        assertThat(written.labels()).hasSize(WriteSet.MOST_OF_A_TABLE + 1).contains(Labels.someKey(section));
    }

    @Test
    void aThousandTenantsTakeTheRoomOfOne() {
        assertThat(GraphLayout.parseInstance(catalogueOf(1_000)).totalSize())
                .isEqualTo(GraphLayout.parseInstance(catalogueOf(1)).totalSize());
    }

    private static Catalogue catalogueOf(int tenants) {
        List<Fact> facts = new ArrayList<>();
        for (int i = 0; i < tenants; i++) {
            facts.add(new Fact(Fact.Kind.COLUMN, "stock", "tenant" + i, "id", "int", ""));
            facts.add(new Fact(Fact.Kind.TRIGGER, "stock", "", "", "touch", ""));
        }
        return new Catalogue(Dialect.POSTGRESQL, facts);
    }

    @Test
    void inlinedValuesAndPuzzlesFillOnlyTheirRoom() {
        AutoEvict autoEvict = app.context.getBean(AutoEvict.class);
        Catalogue unknown = new Catalogue(Dialect.H2, List.of());
        for (int i = 0; i < 40_000; i++) {
            autoEvict.findings.countIfPuzzling(autoEvict.plan("select n from table" + i + " where id = " + i, unknown));
        }

        assertThat(GraphLayout.parseInstance(autoEvict.plans, autoEvict.findings)
                        .totalSize())
                .isLessThan(8 << 20);
        assertThat((List<?>) app.report().get("notUnderstood")).hasSize(Findings.MOST_PUZZLES);
    }
}
