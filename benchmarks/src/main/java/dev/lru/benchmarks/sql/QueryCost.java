package dev.lru.benchmarks.sql;

import com.zaxxer.hikari.HikariDataSource;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruAutoEvictAutoConfiguration;
import dev.lru.testing.Postgres;
import java.util.Arrays;
import java.util.function.LongConsumer;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.Assert;

/**
 * Times statements by primary key on PostgreSQL over loopback, with {@code auto-evict} off and on. Run it with
 * {@code benchmarks/run --main dev.lru.benchmarks.sql.QueryCost [seconds for each row]}.
 *
 * <p>A round trip varies by far more than the difference, with the cores that the two processes happen to get. So both
 * applications use the same connection, and take turns in short bursts.
 */
public final class QueryCost {

    private static final int ROWS = 20_000;
    private static final int CAPACITY = 10_000;
    private static final int BURST = 50;
    private static final int HITS_IN_A_CALL = 1_000;

    public record Product(long id, String name, long category) {}

    public static class Products {
        private final JdbcTemplate jdbc;

        Products(DataSource dataSource) {
            jdbc = new JdbcTemplate(dataSource);
        }

        public Product query(long id) {
            return jdbc.queryForObject(
                    "select id, name, category_id from product where id = ?",
                    (row, number) -> new Product(row.getLong(1), row.getString(2), row.getLong(3)),
                    id);
        }

        @Cacheable("products")
        public Product cached(long id) {
            return query(id);
        }

        public void rename(long id) {
            jdbc.update("update product set name = ? where id = ?", "Renamed", id);
        }
    }

    @ImportAutoConfiguration({LruAutoConfiguration.class, LruAutoEvictAutoConfiguration.class})
    @Import(Products.class)
    static class Beans {}

    private QueryCost() {}

    public static void main(String[] arguments) {
        long nanos = (long) ((arguments.length > 0 ? Double.parseDouble(arguments[0]) : 10) * 1e9);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(Postgres.newDatabase());
            pool.setMaximumPoolSize(1);
            new JdbcTemplate(pool)
                    .execute("create table product (id bigint primary key, name text, category_id bigint);"
                            + " insert into product select n, 'Product ' || n, n % 50 from generate_series(0, " + ROWS
                            + ") n; analyze");
            try (ConfigurableApplicationContext first = start(pool, false);
                    ConfigurableApplicationContext second = start(pool, true)) {
                Products off = first.getBean(Products.class);
                Products on = second.getBean(Products.class);
                on.cached(0);
                on.rename(0);
                Assert.state(on.cached(0).name().equals("Renamed"), "auto-evict is not at work");
                System.out.println("| Call | Off, µs | On, µs | On / off |\n|---|--:|--:|--:|");
                compare("Query outside a load", nanos, off::query, on::query);
                // The keys come round only after twice the capacity, so each call misses.
                compare("Miss, with its query", nanos, off::cached, on::cached);
                compare("Update", nanos, off::rename, on::rename);
                compare(HITS_IN_A_CALL + " hits", nanos / 2, id -> hit(off), id -> hit(on));
            }
        }
    }

    private static void hit(Products products) {
        for (int id = 0; id < HITS_IN_A_CALL; id++) {
            Assert.state(products.cached(id).id() == id, "A hit gave another row");
        }
    }

    private static ConfigurableApplicationContext start(DataSource pool, boolean autoEvict) {
        return new SpringApplicationBuilder(Beans.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .initializers((GenericApplicationContext context) ->
                        context.registerBean(DataSource.class, () -> new DelegatingDataSource(pool)))
                .properties(
                        "logging.level.root=warn",
                        "lru.defaults.capacity=" + CAPACITY,
                        "lru.defaults.auto-evict=" + autoEvict)
                .run();
    }

    /** The first half of the time warms up. Each figure is a median over the bursts of the second. */
    private static void compare(String name, long nanos, LongConsumer off, LongConsumer on) {
        double[][] micros = new double[3][1 << 16];
        int bursts = 0;
        long id = 0;
        for (long start = System.nanoTime();
                System.nanoTime() - start < nanos && bursts < micros[0].length;
                id += BURST) {
            for (int turn = 0; turn < 2; turn++) {
                int side = (int) ((id / BURST + turn) % 2);
                micros[side][bursts] = burst(side == 0 ? off : on, id);
            }
            micros[2][bursts] = micros[1][bursts] / micros[0][bursts];
            bursts += System.nanoTime() - start > nanos / 2 ? 1 : 0;
        }
        System.out.printf(
                "| %s | %.1f | %.1f | %.3f |%n",
                name, median(micros[0], bursts), median(micros[1], bursts), median(micros[2], bursts));
    }

    private static double burst(LongConsumer call, long firstId) {
        long start = System.nanoTime();
        for (int i = 0; i < BURST; i++) {
            call.accept((firstId + i) % ROWS);
        }
        return (System.nanoTime() - start) / 1e3 / BURST;
    }

    private static double median(double[] values, int size) {
        Arrays.sort(values, 0, size);
        return values[size / 2];
    }
}
