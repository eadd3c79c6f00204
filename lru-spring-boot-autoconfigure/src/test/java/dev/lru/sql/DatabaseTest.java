package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DatabaseTest {

    /** Each entity's labels are planned once for each catalogue. */
    @Test
    void tenantsShareOneCatalogueAfterDdlToo() {
        try (AutoEvict autoEvict = new AutoEvict(() -> 0)) {
            for (int tenant = 0; tenant < 3; tenant++) {
                JdbcTemplate jdbc =
                        new JdbcTemplate(autoEvict.watch(new DriverManagerDataSource(Server.H2.newDatabase())));
                jdbc.execute("create table stock (n int)");
                jdbc.queryForList("select * from stock");
                jdbc.execute("create table late (n int)");
            }

            assertThat(autoEvict.catalogues()).hasSize(1);
        }
    }

    @Test
    void aFailureToReadTheCatalogueLeavesTheTransactionAlive() {
        String url = Server.POSTGRESQL.newDatabase();
        new JdbcTemplate(new DriverManagerDataSource(url))
                .execute("create table stock (n int); create user restricted; grant all on stock to restricted;"
                        + " revoke select on pg_trigger from public");
        try (SqlApp app = new SqlApp(url.replace("user=test", "user=restricted"))) {
            Runnable write =
                    () -> app.transaction().executeWithoutResult(status -> app.run("insert into stock values (1)"));

            assertThat(app.evictedBy(write, "select count(*) from stock")).hasSize(1);
        }
    }

    @Test
    void anotherProgramsChangeOfTheSchemaIsNoticedAtTheNextCheck() {
        AtomicLong now = new AtomicLong();
        DriverManagerDataSource database = new DriverManagerDataSource(Server.H2.newDatabase());
        JdbcTemplate otherProgram = new JdbcTemplate(database);
        otherProgram.execute(
                "create table shelf (id int primary key); create table book (id int primary key, shelf int);"
                        + " insert into shelf values (1); insert into book values (1, 1)");
        try (AutoEvict autoEvict = new AutoEvict(now::get);
                LruCacheManager manager = new LruCacheManager(
                        (name, cache) -> cache.autoEvict(true).transactional(true))) {
            autoEvict.attach(CacheInternals.of(manager));
            JdbcTemplate jdbc = new JdbcTemplate(autoEvict.watch(database));
            Supplier<Integer> books = () -> manager.getCache("books")
                    .get("count", () -> jdbc.queryForObject("select count(*) from book", Integer.class));
            assertThat(books.get()).isOne();

            otherProgram.execute("alter table book add foreign key (shelf) references shelf on delete cascade");
            now.addAndGet(Database.RECHECK.toNanos());
            jdbc.queryForList("select * from shelf");
            assertThat(books.get()).isOne();
            jdbc.update("delete from shelf where id = 1");

            assertThat(books.get()).isZero();
        }
    }
}
