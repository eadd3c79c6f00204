package dev.lru.benchmarks.soak;

import com.zaxxer.hikari.HikariDataSource;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One of the applications that share the database.
 *
 * @param committed for each row, the newest version whose commit on this instance has returned
 */
record Instance(ConfigurableApplicationContext context, AtomicLongArray committed) implements AutoCloseable {

    static final List<String> CACHES = List.of("plain", "weighted", "timed", "learned", "leased", "pages", "derived");
    /** It is left to the memory ceiling. Nobody clears it, so that the heap stays level. */
    static final String LARGE = "large";

    static Instance start(int redisPort) {
        return new Instance(
                new SpringApplicationBuilder(Beans.class)
                        .properties(
                                "spring.application.name=soak",
                                "spring.main.banner-mode=off",
                                "logging.level.root=warn",
                                "server.address=127.0.0.1",
                                "server.port=0",
                                "spring.data.redis.host=127.0.0.1",
                                "spring.data.redis.port=" + redisPort,
                                "management.endpoints.web.exposure.include=lru",
                                "management.endpoint.lru.access=unrestricted",
                                "management.endpoint.lru.show-keys=always",
                                "lru.redis.enabled=true",
                                "lru.caches.plain.capacity=1300",
                                "lru.caches.weighted.max-weight=4MB",
                                "lru.caches.timed.capacity=1000",
                                "lru.caches.timed.expire-after-write=2s",
                                "lru.caches.timed.expire-after-access=1s",
                                "lru.caches.timed.refresh-after-write=500ms",
                                "lru.caches.timed.stale-if-error=1s",
                                "lru.caches.learned.capacity=1000",
                                "lru.caches.learned.keep-recent=10%",
                                "lru.caches.leased.capacity=500",
                                "lru.caches.pages.capacity=300",
                                "lru.caches.derived.capacity=1000",
                                "lru.caches.crowded.capacity=100",
                                "lru.caches.codes.capacity=100")
                        .run(),
                new AtomicLongArray(Rows.COUNT));
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Lru<Object, Object> cache(String name) {
        return bean(LruCacheManager.class).getCache(name).getNativeCache();
    }

    String endpoint() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/lru";
    }

    @Override
    public void close() {
        context.close();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(
            exclude = {HibernateJpaAutoConfiguration.class, DataJpaRepositoriesAutoConfiguration.class})
    @Import({Rows.class, Summaries.class})
    static class Beans {

        @Bean
        HikariDataSource dataSource() {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl("jdbc:h2:mem:soak;LOCK_TIMEOUT=60000");
            return pool;
        }

        @Bean
        JdbcClient database(DataSource dataSource) {
            JdbcClient database = JdbcClient.create(dataSource);
            database.sql("create table if not exists item(id int primary key, version bigint)"
                            + " as select x - 1, 0 from system_range(1, " + Rows.COUNT + ")")
                    .update();
            return database;
        }

        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }

        @Bean
        TransactionTemplate transaction(DataSourceTransactionManager manager) {
            return new TransactionTemplate(manager);
        }

        @Bean
        LongAdder removalsFromPlain() {
            return new LongAdder();
        }

        @Bean
        LruCacheCustomizer listener(LongAdder removalsFromPlain) {
            return (name, builder) -> {
                if (name.equals("plain")) {
                    builder.removalListener((key, value, cause) -> removalsFromPlain.increment());
                }
            };
        }
    }
}
