package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.sql.GeneratedSchema.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** Whatever the schema and the statements, each cached value equals its query. */
class GeneratedSqlTest {

    private static final long SEED = Long.getLong("sql.seed", 1);
    private static final int SCHEMAS = Integer.getInteger("sql.schemas", 2);
    private static final int STEPS = 70;
    private static final int READS = 70;
    private static final Executor NEW_THREAD = task -> new Thread(task).start();

    private final AtomicInteger hits = new AtomicInteger();
    private final AtomicInteger writes = new AtomicInteger();
    private SqlApp app;
    private GeneratedSchema schema;
    private List<Sql> reads;

    @ParameterizedTest
    @EnumSource
    void everyCachedValueEqualsItsQuery(Server server) throws SQLException {
        for (long seed = SEED; seed < SEED + SCHEMAS; seed++) {
            try (SqlApp started = new SqlApp(server.newDatabase())) {
                Random random = new Random(new Random(seed).nextLong());
                app = started;
                schema = new GeneratedSchema(server, "s" + seed + "_", seed % 2 == 0);
                schema.definitions(random).forEach(app::run);
                reads = Stream.generate(() -> schema.read(random)).limit(READS).toList();
                for (int i = 0; i < 100; i++) {
                    write(app.jdbc, schema.write(random));
                }
                for (int step = 0; step < STEPS; step++) {
                    List<Object> story = new ArrayList<>(List.of("seed " + seed, "step " + step));
                    step(random, story);
                    compare(reads, story);
                }
                assertThat(app.report().get("notUnderstood").toString())
                        .doesNotContain("select", "update", "insert", "delete", "call", "failure");
                if (server == Server.MARIADB) {
                    // Each later catalogue would have to list this database too.
                    app.run("drop database " + app.fresh("select database()").get(0));
                }
            }
        }
        assertThat(writes).as("writes that changed rows").hasValueGreaterThan(30 * SCHEMAS);
        assertThat(hits).as("hits").hasValueGreaterThan(SCHEMAS * STEPS * READS / 2);
    }

    private void step(Random random, List<Object> story) throws SQLException {
        Sql write = schema.write(random);
        story.add(write);
        switch (random.nextInt(10)) {
            case 0 -> inSpringsTransaction(random, write, story);
            case 1 -> onARawConnection(random, write, story);
            case 2 -> {
                story.add("during a load");
                Sql read = schema.read(random);
                app.cached(read.toString(), () -> {
                    List<String> rows = fresh(read);
                    CompletableFuture.runAsync(() -> write(app.jdbc, write), NEW_THREAD)
                            .join();
                    return rows;
                });
                compare(List.of(read), story);
            }
            case 3 -> {
                story.add("in a race");
                IntStream.range(0, 3)
                        .mapToObj(thread -> new Random(random.nextLong()))
                        .map(own -> CompletableFuture.runAsync(() -> race(own), NEW_THREAD))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            default -> write(app.jdbc, write);
        }
    }

    private void inSpringsTransaction(Random random, Sql write, List<Object> story) {
        boolean rollsBack = random.nextBoolean();
        story.add(rollsBack ? "rolled back" : "committed");
        app.transaction().executeWithoutResult(status -> {
            boolean succeeded = write(app.jdbc, write);
            if (succeeded) {
                compare(reads, story);
                CompletableFuture.runAsync(() -> compare(reads, story), NEW_THREAD)
                        .join();
            }
            if (rollsBack || !succeeded) {
                status.setRollbackOnly();
            }
        });
    }

    private void onARawConnection(Random random, Sql write, List<Object> story) throws SQLException {
        boolean rollsBack = random.nextBoolean();
        story.add(rollsBack ? "raw, rolled back" : "raw, committed");
        try (Connection connection = app.dataSource.getConnection()) {
            connection.setAutoCommit(false);
            JdbcTemplate raw = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            if (write(raw, write)) {
                for (Sql read : reads) {
                    assertThat(app.cached(read.toString(), () -> SqlApp.rows(raw, read.text(), read.arguments())))
                            .as("%s after %s", read, story)
                            .isEqualTo(SqlApp.rows(raw, read.text(), read.arguments()));
                }
                compare(reads, story);
            }
            if (rollsBack) {
                connection.rollback();
            } else {
                connection.commit();
            }
        }
    }

    /** Nothing can be compared while others write, so this only leaves entries behind. */
    private void race(Random random) {
        for (int i = 0; i < 4; i++) {
            TransactionTemplate transaction = app.transaction();
            transaction.setIsolationLevel(
                    random.nextBoolean()
                            ? TransactionDefinition.ISOLATION_REPEATABLE_READ
                            : TransactionDefinition.ISOLATION_READ_COMMITTED);
            try {
                readSome(random);
                transaction.executeWithoutResult(status -> {
                    readSome(random);
                    if (!write(app.jdbc, schema.write(random)) || random.nextInt(3) == 0) {
                        status.setRollbackOnly();
                    }
                    readSome(random);
                });
            } catch (DataAccessException | TransactionException conflict) {
                // The database has chosen another writer.
            }
        }
    }

    private void readSome(Random random) {
        random.ints(8, 0, READS).mapToObj(reads::get).forEach(read -> {
            if (random.nextBoolean()) {
                app.cached.rows(read.toString(), () -> fresh(read));
            } else {
                app.cached.rowsInSync(read.toString(), () -> fresh(read));
            }
        });
    }

    private boolean write(JdbcTemplate jdbc, Sql write) {
        try {
            writes.addAndGet(jdbc.update(write.text(), write.arguments()) > 0 ? 1 : 0);
            return true;
        } catch (DataAccessException refused) {
            return false;
        }
    }

    private List<String> fresh(Sql read) {
        return app.fresh(read.text(), read.arguments());
    }

    private void compare(List<Sql> queries, List<Object> story) {
        for (Sql read : queries) {
            int before = app.loads.get();
            List<String> cached = app.cached(read.toString(), () -> fresh(read));
            if (app.loads.get() == before) {
                hits.incrementAndGet();
                assertThat(cached).as("%s after %s", read, story).isEqualTo(fresh(read));
            }
        }
    }
}
