package dev.lru.benchmarks.redis;

import com.zaxxer.hikari.HikariDataSource;
import dev.lru.testing.Postgres;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;

/**
 * Times hits and misses under each setting, with values that are lists of rows from PostgreSQL. Run it with
 * {@code benchmarks/run --main dev.lru.benchmarks.redis.SettingCost [rows in a value]...}.
 *
 * <p>Each setting has an application of its own, and they take turns in short bursts.
 */
public final class SettingCost {

    private static final int HELD_KEYS = 16;
    private static final int TURNS = 80;
    private static final long BURST_NANOS = 20_000_000;

    private enum Setting {
        NONE("None"),
        VERIFY("`verify=1%`", "lru.defaults.verify=1%"),
        AUTO_EVICT("`auto-evict`", "lru.defaults.auto-evict=true"),
        COPY("`copy`", "lru.defaults.copy=true"),
        SHARED("`shared`", LocalRedis.shared()),
        FROM_REDIS("`shared`, a hit from Redis", LocalRedis.shared("lru.caches.hits.capacity=1")),
        REDIS("`RedisCacheManager`", "lru.enabled=false", "spring.cache.type=redis");

        private final String label;
        private final String[] properties;

        Setting(String label, String... properties) {
            this.label = label;
            this.properties = properties;
        }
    }

    /** It is {@code Serializable} for the sake of {@code RedisCacheManager}. */
    record Product(long id, String name, BigDecimal price, LocalDate until, List<String> tags)
            implements Serializable {}

    public static class Products {
        private final JdbcTemplate jdbc;

        Products(DataSource dataSource) {
            jdbc = new JdbcTemplate(dataSource);
        }

        /** Every key gives the same rows, so that there are always new keys to miss. */
        @Cacheable(cacheNames = "hits", key = "#key")
        public List<Product> hit(long key, int rows) {
            return query(rows);
        }

        @Cacheable(cacheNames = "misses", key = "#key")
        public List<Product> miss(long key, int rows) {
            return query(rows);
        }

        public List<Product> query(int rows) {
            return jdbc.query(
                    "select id, name, price, until, tags from product where category_id = ?",
                    (row, number) -> new Product(
                            row.getLong(1),
                            row.getString(2),
                            row.getBigDecimal(3),
                            row.getObject(4, LocalDate.class),
                            new ArrayList<>(List.of(row.getString(5).split(",")))),
                    rows);
        }
    }

    @Import(Products.class)
    static class Beans {
        @Bean
        HikariDataSource dataSource(Environment environment) {
            return pool(environment.getRequiredProperty("database"));
        }
    }

    /** One figure of the table. */
    private static final class Timing {
        private final double[] micros = new double[TURNS];
        private final LongFunction<List<Product>> call;
        private final int rows;
        private long calls;
        private int burst = HELD_KEYS;

        Timing(LongFunction<List<Product>> call, int rows) {
            this.call = call;
            this.rows = rows;
        }

        void takeTurn(int turn) {
            long start = System.nanoTime();
            for (int i = 0; i < burst; i++) {
                Assert.state(call.apply(++calls).size() == rows, "A call gave other rows");
            }
            double nanos = (double) (System.nanoTime() - start) / burst;
            micros[turn] = nanos / 1e3;
            burst = (int) Math.max(2, Math.min(4.0 * burst, BURST_NANOS / nanos));
        }

        /** The median of the later turns. The first half warms up. */
        String figure() {
            Arrays.sort(micros, TURNS / 2, TURNS);
            double median = micros[TURNS * 3 / 4];
            return (median < 1 ? "%.3f" : median < 100 ? "%.1f" : "%,.0f").formatted(median);
        }
    }

    private SettingCost() {}

    public static void main(String[] arguments) throws IOException {
        for (String rows : arguments.length > 0 ? arguments : new String[] {"1", "1000"}) {
            measure(Integer.parseInt(rows));
        }
    }

    private static void measure(int rows) throws IOException {
        String database = databaseWith(rows);
        List<ConfigurableApplicationContext> applications = new ArrayList<>();
        try (LocalRedis redis = new LocalRedis()) {
            List<List<Timing>> table = new ArrayList<>();
            for (Setting setting : Setting.values()) {
                String[] properties = Stream.concat(
                                Stream.of(
                                        "database=" + database,
                                        "spring.application.name=" + setting,
                                        "lru.redis.enabled=false",
                                        "lru.defaults.capacity=" + 2 * HELD_KEYS),
                                Stream.of(setting.properties))
                        .toArray(String[]::new);
                ConfigurableApplicationContext application = redis.application(Beans.class, properties);
                applications.add(application);
                table.add(timingsOf(application, rows));
            }
            for (int turn = 0; turn < TURNS; turn++) {
                for (List<Timing> line : table) {
                    for (Timing timing : line) {
                        timing.takeTurn(turn);
                    }
                }
            }
            System.out.printf("%n| %,d rows, µs | Hit | Through `Cache` | Miss | Through `Cache` |%n", rows);
            System.out.println("|---|--:|--:|--:|--:|");
            for (Setting setting : Setting.values()) {
                List<String> figures = table.get(setting.ordinal()).stream()
                        .map(Timing::figure)
                        .toList();
                System.out.println("| " + setting.label + " | " + String.join(" | ", figures) + " |");
            }
            applications.forEach(ConfigurableApplicationContext::close);
        }
    }

    private static List<Timing> timingsOf(ConfigurableApplicationContext application, int rows) {
        Products products = application.getBean(Products.class);
        CacheManager caches = application.getBean(CacheManager.class);
        Cache hits = caches.getCache("hits");
        Cache misses = caches.getCache("misses");
        Callable<List<Product>> loader = () -> products.query(rows);
        return List.of(
                new Timing(call -> products.hit(call % HELD_KEYS, rows), rows),
                new Timing(call -> hits.get(call % HELD_KEYS, loader), rows),
                new Timing(call -> products.miss(call, rows), rows),
                new Timing(call -> misses.get(-call, loader), rows));
    }

    /** A category's id is its number of products. */
    private static String databaseWith(int rows) {
        String database = Postgres.newDatabase();
        try (HikariDataSource pool = pool(database)) {
            new JdbcTemplate(pool).execute("""
                    create table product (
                        id bigint primary key, category_id bigint, name text, price numeric, until date, tags text);
                    insert into product select n, %d, 'Product ' || n, n * 0.01, date '2030-01-01' + n, 'new,sale'
                        from generate_series(1, %<d) n;
                    analyze""".formatted(rows));
        }
        return database;
    }

    private static HikariDataSource pool(String database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database);
        pool.setMaximumPoolSize(1);
        return pool;
    }
}
