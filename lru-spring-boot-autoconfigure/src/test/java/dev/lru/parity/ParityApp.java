package dev.lru.parity;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** A running Boot application with {@link CachedCalls}, on either stack. */
final class ParityApp implements AutoCloseable {

    /** Longer than any test, so that a wrong wait for a load cannot end by itself. */
    private static final String LONG_WAIT = "lru.defaults.max-load-wait=5m";

    private static final Map<Stack, ParityApp> SHARED = new EnumMap<>(Stack.class);

    private final ConfigurableApplicationContext context;

    private ParityApp(ConfigurableApplicationContext context) {
        this.context = context;
    }

    static Recipe on(Stack stack) {
        return new Recipe(stack);
    }

    /** The application on H2 that tests share, with its caches emptied. */
    static synchronized ParityApp shared(Stack stack) {
        ParityApp app = SHARED.computeIfAbsent(
                stack, absent -> on(stack).jdbc(CountingPool.onH2(4)).start());
        app.clearCaches();
        return app;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    String property(String name) {
        return context.getEnvironment().getRequiredProperty(name);
    }

    CachedCalls calls() {
        return bean(CachedCalls.class);
    }

    Cache cache(String name) {
        return bean(CacheManager.class).getCache(name);
    }

    void clearCaches() {
        bean(CacheManager.class).getCacheNames().forEach(name -> cache(name).clear());
    }

    JdbcTemplate sql() {
        return new JdbcTemplate(bean(DataSource.class));
    }

    TransactionTemplate transactions(Propagation propagation, boolean readOnly) {
        TransactionTemplate template = new TransactionTemplate(bean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation.value());
        template.setReadOnly(readOnly);
        return template;
    }

    <T> T inScope(Propagation propagation, Supplier<T> work) {
        return transactions(propagation, false).execute(status -> work.get());
    }

    <T> T inTransaction(boolean readOnly, Supplier<T> work) {
        return transactions(Propagation.REQUIRED, readOnly).execute(status -> work.get());
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableCaching
    static class StockCaching {}

    /** The parts of an application that has not started yet. */
    static final class Recipe {

        private final List<Class<?>> beans = new ArrayList<>(List.of(CachedCalls.class));
        private final List<Class<?>> automatic = new ArrayList<>(List.of(AopAutoConfiguration.class));
        private final SpringApplicationBuilder builder = new SpringApplicationBuilder()
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false);

        private Recipe(Stack stack) {
            if (stack == Stack.STOCK) {
                beans.add(StockCaching.class);
                automatic.add(CacheAutoConfiguration.class);
                properties("spring.cache.type=caffeine", "lru.hibernate.enabled=false");
                return;
            }
            properties(LONG_WAIT);
            for (String name : ImportCandidates.load(AutoConfiguration.class, null)) {
                if (name.startsWith("dev.lru.")) {
                    automatic.add(ClassUtils.resolveClassName(name, null));
                }
            }
        }

        Recipe beans(Class<?>... types) {
            beans.addAll(List.of(types));
            return this;
        }

        <T> Recipe bean(Class<T> type, T bean) {
            builder.initializers(context -> ((GenericApplicationContext) context).registerBean(type, () -> bean));
            return this;
        }

        Recipe automatic(Class<?>... types) {
            automatic.addAll(List.of(types));
            return this;
        }

        Recipe properties(String... properties) {
            builder.properties(properties);
            return this;
        }

        Recipe jdbc(DataSource source) {
            return bean(DataSource.class, source)
                    .automatic(DataSourceTransactionManagerAutoConfiguration.class, TransactionAutoConfiguration.class);
        }

        Recipe jpa(DataSource source) {
            return bean(DataSource.class, source)
                    .bean(PersistenceManagedTypes.class, PersistenceManagedTypes.of())
                    .automatic(HibernateJpaAutoConfiguration.class, TransactionAutoConfiguration.class);
        }

        Recipe web() {
            builder.web(WebApplicationType.SERVLET);
            return properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
                    .automatic(
                            ServletWebServerFactoryAutoConfiguration.class,
                            DispatcherServletAutoConfiguration.class,
                            WebMvcAutoConfiguration.class);
        }

        ParityApp start() {
            return new ParityApp(builder.sources(beans.toArray(Class<?>[]::new))
                    .sources(Configurations.getClasses(AutoConfigurations.of(automatic.toArray(Class<?>[]::new))))
                    .run());
        }
    }
}
