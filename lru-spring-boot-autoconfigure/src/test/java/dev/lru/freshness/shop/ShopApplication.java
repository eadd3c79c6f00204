package dev.lru.freshness.shop;

import com.zaxxer.hikari.HikariDataSource;
import dev.lru.autoconfigure.LruAuditAutoConfiguration;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruVerifyAutoConfiguration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Spring MVC and JPA with Boot's defaults, open-in-view among them. The other transaction managers are no default
 * candidates, so Boot still provides its own.
 */
@Configuration
@ComponentScan
@AutoConfigurationPackage
@ImportAutoConfiguration({
    AopAutoConfiguration.class,
    DataSourceAutoConfiguration.class,
    HibernateJpaAutoConfiguration.class,
    JpaRepositoriesAutoConfiguration.class,
    TransactionAutoConfiguration.class,
    ServletWebServerFactoryAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    LruAutoConfiguration.class,
    LruDiagnosticsAutoConfiguration.class,
    LruVerifyAutoConfiguration.class,
    LruAuditAutoConfiguration.class
})
@Import(Names.class)
class ShopApplication {

    /** What a listener does after the commit. */
    record AfterCommit(Callable<?> work) {}

    @TransactionalEventListener
    void on(AfterCommit event) throws Exception {
        event.work().call();
    }

    @Bean
    TransactionalNames cacheOutside() {
        return new TransactionalNames();
    }

    @Bean
    TransactionalNames cacheInside() {
        return new TransactionalNames();
    }

    @Bean(defaultCandidate = false)
    HikariDataSource otherPool(@Value("${spring.datasource.url}") String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(0);
        return pool;
    }

    @Bean(defaultCandidate = false)
    JdbcTransactionManager other(@Qualifier("otherPool") DataSource pool) {
        return new JdbcTransactionManager(pool);
    }

    @Bean(defaultCandidate = false)
    JdbcTransactionManager unsynchronized(@Qualifier("otherPool") DataSource pool) {
        JdbcTransactionManager manager = new JdbcTransactionManager(pool);
        manager.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);
        return manager;
    }

    @Bean(defaultCandidate = false)
    JtaTransactionManager jta() {
        return new JtaTransactionManager(Jta.MANAGER);
    }

    /** Passes everything on, as one that adds tracing does. */
    @Bean
    CacheResolver decorated(CacheManager caches) {
        return resolver(caches, cache -> ProxyFactory.getProxy(Cache.class, new SingletonTargetSource(cache)));
    }

    @Bean
    CacheResolver deferring(CacheManager caches) {
        return resolver(caches, TransactionAwareCacheDecorator::new);
    }

    private static CacheResolver resolver(CacheManager caches, UnaryOperator<Cache> decorator) {
        return call -> call.getOperation().getCacheNames().stream()
                .map(caches::getCache)
                .map(decorator)
                .toList();
    }

    /** Runs a test's own code as the handler of a request. */
    @RestController
    static class Requests {

        static final Map<String, Runnable> HANDLERS = new ConcurrentHashMap<>();

        @PostMapping("/run/{id}")
        void run(@PathVariable String id) {
            HANDLERS.remove(id).run();
        }
    }
}
