package dev.lru.verify;

import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruVerifyAutoConfiguration;
import dev.lru.cache.LruCacheManager;
import dev.lru.test.TestClock;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An application for each test, whose {@link Catalogue} reads one source. */
abstract class CheckedApplication {

    final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    final TestClock clock = new TestClock();
    final AtomicInteger runs = new AtomicInteger();
    volatile Object source = "old";

    final Callable<Object> read = () -> {
        runs.incrementAndGet();
        if (source instanceof Exception failure) {
            throw failure;
        }
        return source;
    };

    Catalogue catalogue;

    /** Every hit is checked, unless the properties say otherwise. */
    void start(String... properties) {
        TestPropertyValues.of("lru.defaults.verify=100%").and(properties).applyTo(context);
        context.registerBean(TestClock.class, () -> clock);
        context.registerBean(
                PlatformTransactionManager.class,
                () -> new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
        context.registerBean(
                "decorated",
                CacheResolver.class,
                () -> call -> call.getOperation().getCacheNames().stream()
                        .map(name -> ProxyFactory.getProxy(
                                Cache.class, new SingletonTargetSource(manager().getCache(name))))
                        .toList());
        context.register(Catalogue.class, LruAutoConfiguration.class, LruVerifyAutoConfiguration.class);
        context.refresh();
        catalogue = context.getBean(Catalogue.class);
    }

    @AfterEach
    void stop() {
        context.close();
    }

    LruCacheManager manager() {
        return context.getBean(LruCacheManager.class);
    }

    CacheChecks.Summary summary(String cache) {
        return CacheChecks.of(manager().getCache(cache)).summary();
    }

    CacheChecks.Summary summary() {
        return summary("items");
    }

    Object cached(int id) {
        return manager().getCache("items").getNativeCache().peek(id);
    }

    TransactionTemplate transaction() {
        return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }
}
