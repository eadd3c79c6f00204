package dev.lru.freshness;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruVerifyAutoConfiguration;
import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.core.Lru;
import dev.lru.freshness.Setup.Advice;
import dev.lru.freshness.Setup.Backend;
import dev.lru.freshness.Setup.Route;
import dev.lru.test.TestClock;
import io.r2dbc.h2.H2ConnectionConfiguration;
import io.r2dbc.h2.H2ConnectionFactory;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A running application with the starter, one cache and a transaction manager. */
final class App {

    static final String CACHE = "items";

    static final ConnectionFactory R2DBC = new H2ConnectionFactory(H2ConnectionConfiguration.builder()
            .inMemory(Database.NAME)
            .username("sa")
            .password("")
            .build());

    final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    final TestClock clock = new TestClock();
    final Methods methods;
    final TransactionalMethods transactional;
    final LruCache cache;
    final Lru<Object, Object> lru;

    private final Backend backend;

    @EnableCaching(order = 1)
    @EnableTransactionManagement(order = 2)
    static class CacheOutside {}

    @EnableCaching(order = 2)
    @EnableTransactionManagement(order = 1)
    static class CacheInside {}

    /** An event that says what its listener does after the commit. */
    record AfterCommit(Callable<?> work) {}

    static class Listener {
        @TransactionalEventListener
        void on(AfterCommit event) throws Exception {
            event.work().call();
        }
    }

    record OwnResolver(CacheManager manager) implements CachingConfigurer {
        @Override
        public CacheResolver cacheResolver() {
            return new SimpleCacheResolver(manager) {};
        }
    }

    interface Body {
        void run(TransactionStatus status) throws Exception;
    }

    App(Setup setup) {
        backend = setup.backend();
        TestPropertyValues.of(setup.properties()).applyTo(context);
        context.register(setup.advice() == Advice.CACHE_OUTSIDE ? CacheOutside.class : CacheInside.class);
        context.register(Methods.class, TransactionalMethods.class, Listener.class);
        if (setup.route() == Route.SPRING) {
            context.register(OwnResolver.class);
        }
        context.registerBean(TestClock.class, () -> clock);
        context.registerBean(TransactionManager.class, this::newTransactionManager);
        context.register(LruAutoConfiguration.class, LruVerifyAutoConfiguration.class);
        context.refresh();
        methods = context.getBean(Methods.class);
        transactional = context.getBean(TransactionalMethods.class);
        cache = context.getBean(LruCacheManager.class).getCache(CACHE);
        lru = cache.getNativeCache();
        CacheInternals.behind(cache).markAnnotated(true);
    }

    private TransactionManager newTransactionManager() {
        return switch (backend) {
            case JDBC -> new JdbcTransactionManager(Database.SOURCE);
            case JPA -> new JpaTransactionManager(Database.JPA.obtain());
            case R2DBC -> new R2dbcTransactionManager(R2DBC);
        };
    }

    String row(int id) {
        return backend == Backend.JPA ? Database.entity(id).name : Database.read(id);
    }

    /** Changes the row in the caller's transaction, and returns its new name. */
    String rename(int id, String name) {
        if (backend == Backend.JPA) {
            Database.entity(id).name = name;
        } else {
            Database.write(id, name);
        }
        return name;
    }

    /** The row by way of the cache. */
    String find(int id) throws Exception {
        return methods.plain(id, () -> row(id));
    }

    String findElsewhere(int id) throws Exception {
        return Work.elsewhere(() -> find(id));
    }

    /** Changes the row and evicts it, in the caller's transaction or a new one. */
    String update(int id, String name) throws Exception {
        return transactional.evict(id, () -> rename(id, name));
    }

    void commit(Body body) {
        commit(TransactionDefinition.withDefaults(), body);
    }

    void commit(TransactionDefinition definition, Body body) {
        run((PlatformTransactionManager) context.getBean(TransactionManager.class), definition, body);
    }

    void rollBack(Body body) {
        commit(status -> {
            body.run(status);
            status.setRollbackOnly();
        });
    }

    /** Lets the time pass in which a cancelled write may still land. */
    void settleCancelledWrites(int... keys) {
        clock.advance(Duration.ofSeconds(10));
        for (int key : keys) {
            Work.until(() -> {
                lru.remove(key);
                lru.get(key, missing -> "probe");
                return lru.remove(key);
            });
        }
    }

    static void run(PlatformTransactionManager manager, TransactionDefinition definition, Body body) {
        new TransactionTemplate(manager, definition)
                .execute(status -> Work.unchecked(() -> {
                    body.run(status);
                    return null;
                }));
    }

    static TransactionDefinition propagation(int propagation) {
        return new DefaultTransactionDefinition(propagation);
    }

    static TransactionDefinition repeatableRead() {
        DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
        definition.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        return definition;
    }
}
