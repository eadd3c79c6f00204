package dev.lru.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruAutoEvictAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruEndpointAutoConfiguration;
import dev.lru.autoconfigure.LruHibernateAutoConfiguration;
import dev.lru.autoconfigure.LruRedisAutoConfiguration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An application that caches whatever a test gives it to run, and has no evict. */
final class SqlApp implements AutoCloseable {

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        LruAutoConfiguration.class,
        LruAutoEvictAutoConfiguration.class,
        LruDiagnosticsAutoConfiguration.class,
        LruEndpointAutoConfiguration.class,
        LruHibernateAutoConfiguration.class,
        LruRedisAutoConfiguration.class
    })
    @Import(Cached.class)
    static class Parts {}

    static class Cached {
        @Cacheable(cacheNames = "rows", key = "#key")
        public <T> T rows(Object key, Supplier<T> load) {
            return load.get();
        }

        @Cacheable(cacheNames = "rows", key = "#key", sync = true)
        public <T> T rowsInSync(Object key, Supplier<T> load) {
            return load.get();
        }

        @Cacheable(cacheNames = "manual", key = "#key")
        public <T> T withoutAutoEvict(Object key, Supplier<T> load) {
            return load.get();
        }
    }

    final ConfigurableApplicationContext context;
    final DataSource dataSource;
    final JdbcTemplate jdbc;
    final Cached cached;
    final AtomicInteger loads = new AtomicInteger();

    SqlApp(String url, String... properties) {
        this(url, List.of(), properties);
    }

    SqlApp(String url, List<Class<?>> more, String... properties) {
        context = new SpringApplicationBuilder(more.toArray(Class<?>[]::new))
                .sources(Parts.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.minimum-idle=1",
                        "lru.defaults.auto-evict=true",
                        "lru.caches.manual.auto-evict=false")
                .properties(properties)
                .run();
        dataSource = context.getBean(DataSource.class);
        jdbc = new JdbcTemplate(dataSource);
        cached = context.getBean(Cached.class);
    }

    TransactionTemplate transaction() {
        return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }

    void run(String... statements) {
        Arrays.stream(statements).forEach(jdbc::execute);
    }

    <T> T cached(Object key, Supplier<T> load) {
        return cached.rows(key, () -> {
            loads.incrementAndGet();
            return load.get();
        });
    }

    List<String> query(String sql, Object... arguments) {
        return cached(sql + Arrays.deepToString(arguments), () -> fresh(sql, arguments));
    }

    List<String> fresh(String sql, Object... arguments) {
        return rows(jdbc, sql, arguments);
    }

    static List<String> rows(JdbcTemplate jdbc, String sql, Object... arguments) {
        return jdbc.query(
                sql,
                (row, number) -> {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                        values.add(row.getString(column));
                    }
                    return String.join(",", values);
                },
                arguments);
    }

    /** Caches the queries and runs the write. Returns the queries that had to run again. Each must then be right. */
    List<String> evictedBy(Runnable write, String... queries) {
        Arrays.stream(queries).forEach(this::query);
        write.run();
        List<String> evicted = new ArrayList<>();
        for (String query : queries) {
            int before = loads.get();
            assertThat(query(query)).as(query).isEqualTo(fresh(query));
            if (loads.get() > before) {
                evicted.add(query);
            }
        }
        return evicted;
    }

    List<String> evictedBy(String write, String... queries) {
        return evictedBy(() -> run(write), queries);
    }

    Map<String, Object> report() {
        return context.getBean(AutoEvict.class).describe();
    }

    @Override
    public void close() {
        context.close();
    }
}
