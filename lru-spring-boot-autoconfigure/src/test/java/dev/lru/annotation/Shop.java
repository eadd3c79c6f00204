package dev.lru.annotation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruCacheManagerFactory;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.core.internal.Engines;
import dev.lru.test.TestClock;
import io.r2dbc.h2.H2ConnectionFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** A running Boot application with {@link Prices} and {@link Books}, on a clock that the test controls. */
final class Shop implements AutoCloseable {

    /** The ways to put it together. */
    enum Kind {
        CLASS_PROXY,
        INTERFACE_PROXY("spring.aop.proxy-target-class=false"),
        DECORATED,
        KEEP_RECENT("lru.defaults.keep-recent=10%");

        private final String[] settings;

        Kind(String... settings) {
            this.settings = settings;
        }
    }

    @ImportAutoConfiguration({AopAutoConfiguration.class, LruAutoConfiguration.class, LruAuditAutoConfiguration.class})
    static class Application {

        @Bean
        Prices prices() {
            return new Prices.Bean();
        }

        @Bean
        Books books() {
            return new Books.Bean();
        }

        @Bean
        TestClock clock() {
            return new TestClock();
        }

        @Bean(destroyMethod = "dispose")
        JdbcConnectionPool dataSource() {
            return JdbcConnectionPool.create("jdbc:h2:mem:shop", "sa", "");
        }

        @Bean
        JdbcTransactionManager transactionManager(JdbcConnectionPool dataSource) {
            return new JdbcTransactionManager(dataSource);
        }

        @Bean
        R2dbcTransactionManager reactiveTransactionManager() {
            return new R2dbcTransactionManager(H2ConnectionFactory.inMemory("reactive-shop"));
        }
    }

    static class Decorated {

        @Bean
        LruCacheManager plainManager(LruCacheManagerFactory factory) {
            return factory.create();
        }

        @Bean
        @Primary
        CacheManager cacheManager(LruCacheManager plainManager) {
            return new Wrapping.Manager(plainManager);
        }
    }

    final ConfigurableApplicationContext context;
    final Prices prices;
    final Books books;
    final TestClock clock;
    final LruCacheManager manager;

    Shop(Kind kind, String... settings) {
        context = start(
                kind == Kind.DECORATED ? List.of(Decorated.class) : List.of(),
                Stream.concat(Stream.of(kind.settings), Stream.of(settings)).toArray(String[]::new));
        prices = context.getBean(Prices.class);
        books = context.getBean(Books.class);
        clock = context.getBean(TestClock.class);
        manager = context.getBean(LruCacheManager.class);
    }

    static ConfigurableApplicationContext start(List<Class<?>> beans, String... settings) {
        return new SpringApplicationBuilder(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties(settings)
                .run();
    }

    LruCache cache(String name) {
        return manager.getCache(name);
    }

    Lru<Object, Object> lru(String name) {
        return cache(name).getNativeCache();
    }

    /** As the application names them, oldest first. */
    List<Object> keys(String cache) {
        return lru(cache).oldestFirst().stream().map(Wrapping::unwrap).toList();
    }

    void commit(Consumer<TransactionStatus> work) {
        commit(TransactionDefinition.PROPAGATION_REQUIRED, work);
    }

    void commit(int propagation, Consumer<TransactionStatus> work) {
        TransactionTemplate template = new TransactionTemplate(context.getBean(JdbcTransactionManager.class));
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(work);
    }

    void rollBack(Runnable work) {
        rollBack(TransactionDefinition.PROPAGATION_REQUIRED, work);
    }

    void rollBack(int propagation, Runnable work) {
        commit(propagation, status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    <T> Mono<T> inReactiveTransaction(Mono<T> work) {
        return TransactionalOperator.create(context.getBean(R2dbcTransactionManager.class))
                .transactional(work);
    }

    void empty() {
        for (String name : manager.getCacheNames()) {
            lru(name).clear();
            lru(name).resetStats();
        }
    }

    void assertTidy() {
        for (String name : manager.getCacheNames()) {
            assertThat(Engines.runningLoads(lru(name))).as("running loads").isZero();
            Engines.checkInvariants(lru(name));
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
