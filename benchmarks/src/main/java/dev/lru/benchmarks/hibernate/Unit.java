package dev.lru.benchmarks.hibernate;

import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider;
import jakarta.persistence.EntityManagerFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import javax.cache.CacheManager;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;
import org.hibernate.cache.jcache.ConfigSettings;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/**
 * A Boot application with one cached entity in H2. Ours has its meters and diagnostics. The others store by reference
 * and keep no statistics, which is their fastest set-up.
 */
final class Unit implements AutoCloseable {

    private static final String DATABASE = ".*\\.(DataSource|HibernateJpa)AutoConfiguration";
    private static final String OURS =
            "dev\\.lru\\..*|.*(\\.Metrics|MeterRegistry|SimpleMetricsExport)AutoConfiguration";

    final SessionFactoryImplementor sessions;
    final EntityPersister products;
    final EntityDataAccess region;

    private final ConfigurableApplicationContext context;

    @EnableAutoConfiguration
    static class Application {}

    Unit(RegionProvider provider, String strategy, int capacity) {
        String wanted = provider.isOurs() ? DATABASE + "|" + OURS : DATABASE;
        Map<String, Object> properties = new HashMap<>();
        properties.put("logging.level.root", "error");
        properties.put(
                "spring.autoconfigure.exclude",
                ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                        .filter(name -> !name.matches(wanted))
                        .toList());
        properties.put("spring.jpa.properties.hibernate.cache.default_cache_concurrency_strategy", strategy);
        properties.put("lru.hibernate.enabled", true);
        properties.put("lru.defaults.capacity", capacity);
        if (provider == RegionProvider.LRU_KEEP_RECENT) {
            properties.put("lru.defaults.keep-recent", "10%");
        }
        context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties)
                .initializers((GenericApplicationContext beans) -> {
                    if (!provider.isOurs()) {
                        beans.registerBean(HibernatePropertiesCustomizer.class, () -> jcache(provider, capacity));
                    }
                })
                .run();
        sessions = context.getBean(EntityManagerFactory.class).unwrap(SessionFactoryImplementor.class);
        products = sessions.getMappingMetamodel().getEntityDescriptor(Product.class);
        region = products.getCacheAccessStrategy();
        if (region.getClass().getName().startsWith("dev.lru.") != provider.isOurs()) {
            throw new IllegalStateException("The region of " + provider + " is a " + region.getClass());
        }
    }

    Object key(Long id) {
        return region.generateCacheKey(id, products, sessions, null);
    }

    @Override
    public void close() {
        context.close();
    }

    private static HibernatePropertiesCustomizer jcache(RegionProvider provider, int capacity) {
        CacheManager manager;
        if (provider == RegionProvider.EHCACHE) {
            manager = new EhcacheCachingProvider().getCacheManager();
            manager.createCache(
                    Product.REGION,
                    Eh107Configuration.fromEhcacheCacheConfiguration(
                            CacheConfigurationBuilder.newCacheConfigurationBuilder(
                                    Object.class, Object.class, ResourcePoolsBuilder.heap(capacity))));
        } else {
            manager = new CaffeineCachingProvider().getCacheManager();
            CaffeineConfiguration<Object, Object> configuration = new CaffeineConfiguration<>();
            configuration.setMaximumSize(OptionalLong.of(capacity));
            configuration.setStoreByValue(false);
            manager.createCache(Product.REGION, configuration);
        }
        return properties -> {
            properties.put(ConfigSettings.CACHE_MANAGER, manager);
            properties.put(ConfigSettings.MISSING_CACHE_STRATEGY, "fail");
        };
    }
}
