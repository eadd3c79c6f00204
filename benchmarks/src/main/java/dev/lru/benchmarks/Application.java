package dev.lru.benchmarks;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.cache.LruCacheCustomizer;
import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.Cache2kBuilderCustomizer;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * A Spring Boot application whose caches all have one provider and one bound, and keep statistics.
 *
 * @param beans the classes of its beans and configurations
 */
public record Application(Provider provider, int capacity, Bound bound, List<Class<?>> beans) {

    static final int DEFAULT_CAPACITY = 10_000;
    static final Duration LIFETIME = Duration.ofHours(1);

    private static final String CACHING_AND_METERS =
            "dev\\.lru\\..*|.*(Cache|Aop|\\.Metrics|MeterRegistry|SimpleMetricsExport)\\w*AutoConfiguration";

    private static Application running;
    private static ConfigurableApplicationContext runningContext;

    Application(Provider provider, int capacity, Bound bound) {
        this(provider, capacity, bound, List.of(Beans.class));
    }

    /** With a {@link TestClock} among the beans, our entries and Caffeine's age by it. */
    Application with(Class<?> bean) {
        return new Application(
                provider,
                capacity,
                bound,
                Stream.<Class<?>>concat(beans.stream(), Stream.of(bean)).toList());
    }

    /** Returns this application with empty caches. It is started and warmed only if it is not the one running. */
    ConfigurableApplicationContext reuse(Consumer<ConfigurableApplicationContext> warmUp) {
        if (!equals(running)) {
            if (runningContext != null) {
                runningContext.close();
            }
            runningContext = start();
            running = this;
            warmUp.accept(runningContext);
        }
        CacheManager caches = runningContext.getBean(CacheManager.class);
        caches.getCacheNames().stream().map(caches::getCache).forEach(Cache::clear);
        return runningContext;
    }

    /** Starts with only the auto-configurations for caching and meters, which saves seconds for each start. */
    ConfigurableApplicationContext start() {
        ConfigurableApplicationContext context = start(CACHING_AND_METERS, WebApplicationType.NONE);
        if (context.getBean(CacheManager.class) instanceof CaffeineCacheManager caches) {
            for (String name : List.of(Catalogue.FUTURES, Shapes.MONOS, Shapes.FLUXES)) {
                caches.registerCustomCache(name, caffeine(context).buildAsync());
            }
        }
        return context;
    }

    /** Starts with Actuator and all else on the class path but Redis and databases. */
    ConfigurableApplicationContext startWhole(WebApplicationType type) {
        return start("(?!.*(Redis|Jpa|\\.jdbc\\.)).*", type);
    }

    /** Starts a web application with JPA on this database. */
    ConfigurableApplicationContext startWithDatabase(String url) {
        return start(
                "(?!.*Redis).*",
                WebApplicationType.SERVLET,
                "--spring.profiles.active=database",
                "--spring.datasource.url=" + url);
    }

    public static String address(ConfigurableApplicationContext context) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    private ConfigurableApplicationContext start(
            String autoConfigurations, WebApplicationType type, String... settings) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "logging.level.root",
                "error",
                "server.address",
                "127.0.0.1",
                "server.port",
                0,
                "spring.autoconfigure.exclude",
                autoConfigurationsOutside(autoConfigurations)));
        if (type != WebApplicationType.NONE) {
            properties.put("management.endpoints.web.exposure.include", "lru");
            properties.put("management.endpoint.lru.show-keys", "always");
        }
        properties.putAll(
                switch (provider) {
                    case LRU, BARE, KEEP_RECENT -> lruProperties();
                    case CAFFEINE, CACHE2K -> Map.of("spring.cache.type", provider.label());
                });
        if (provider == Provider.KEEP_RECENT) {
            properties.put("lru.defaults.keep-recent", "10%");
        }
        SpringApplication application = new SpringApplication(beans.toArray(Class<?>[]::new));
        application.setWebApplicationType(type);
        application.setBannerMode(Banner.Mode.OFF);
        application.setDefaultProperties(properties);
        application.addInitializers(context -> registerSettings((GenericApplicationContext) context));
        return application.run(settings);
    }

    private List<String> autoConfigurationsOutside(String wanted) {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> !name.matches(wanted) || isOursAndUnwanted(name))
                .toList();
    }

    private boolean isOursAndUnwanted(String autoConfiguration) {
        return switch (provider) {
            case LRU, KEEP_RECENT -> false;
            case BARE -> autoConfiguration.endsWith(".LruDiagnosticsAutoConfiguration");
            case CAFFEINE, CACHE2K -> autoConfiguration.startsWith("dev.lru.");
        };
    }

    private Map<String, Object> lruProperties() {
        return switch (bound) {
            // Writing the default out would lift the memory ceiling, and so hide what that costs.
            case ENTRIES, STRICT_ENTRIES ->
                capacity == DEFAULT_CAPACITY ? Map.of() : Map.of("lru.defaults.capacity", capacity);
            case WEIGHT, ESTIMATED_WEIGHT -> Map.of("lru.defaults.max-weight", maxWeight() + "B");
            case AFTER_WRITE -> Map.of("lru.defaults.capacity", capacity, "lru.defaults.expire-after-write", "1h");
            case AFTER_ACCESS -> Map.of("lru.defaults.capacity", capacity, "lru.defaults.expire-after-access", "1h");
        };
    }

    private void registerSettings(GenericApplicationContext context) {
        if (provider == Provider.CAFFEINE) {
            context.registerBean(Caffeine.class, () -> caffeine(context));
        } else if (provider == Provider.CACHE2K) {
            context.registerBean(
                    Cache2kBuilderCustomizer.class,
                    () -> builder -> builder.entryCapacity(capacity).strictEviction(bound == Bound.STRICT_ENTRIES));
        } else if (bound == Bound.WEIGHT) {
            context.registerBean(
                    LruCacheCustomizer.class, () -> (name, builder) -> builder.weigher((key, value) -> weigh(value)));
        }
    }

    private Caffeine<Object, Object> caffeine(ConfigurableApplicationContext context) {
        Caffeine<Object, Object> builder = Caffeine.newBuilder().recordStats();
        context.getBeanProvider(TestClock.class).ifAvailable(clock -> builder.ticker(clock::nanoTime));
        return switch (bound) {
            case ENTRIES -> builder.maximumSize(capacity);
            case STRICT_ENTRIES -> builder.maximumSize(capacity).executor(Runnable::run);
            case WEIGHT, ESTIMATED_WEIGHT -> builder.maximumWeight(maxWeight()).weigher((key, value) -> weigh(value));
            case AFTER_WRITE -> builder.maximumSize(capacity).expireAfterWrite(LIFETIME);
            case AFTER_ACCESS -> builder.maximumSize(capacity).expireAfterAccess(LIFETIME);
        };
    }

    private long maxWeight() {
        return (long) capacity * weigh(Catalogue.VALUE);
    }

    /** The bytes of a boxed key and a string. */
    private static int weigh(Object value) {
        return 64 + ((String) value).length();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableCaching
    @Import(Catalogue.class)
    static class Beans {

        @Bean
        @Profile("!database")
        PlatformTransactionManager transactionManager() {
            return new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        }
    }
}
