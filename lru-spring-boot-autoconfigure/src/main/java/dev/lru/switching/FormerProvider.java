package dev.lru.switching;

import static dev.lru.switching.Provider.CACHE2K;
import static dev.lru.switching.Provider.CAFFEINE;
import static dev.lru.switching.Provider.COUCHBASE;
import static dev.lru.switching.Provider.JCACHE;
import static dev.lru.switching.Provider.REDIS;
import static dev.lru.switching.Provider.SIMPLE;

import dev.lru.switching.SwitchingReport.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * The provider that Boot would have chosen in our place, and those of its settings that we honour. Changing a dependency
 * must not drop a lifetime unnoticed, so {@link FormerProviderCheck} stops start-up at the others.
 */
public final class FormerProvider implements SmartInitializingSingleton {

    public static final String CAFFEINE_SPEC = "com.github.benmanes.caffeine.cache.CaffeineSpec";
    static final String JCACHE_MANAGER = "javax.cache.CacheManager";

    /** Takes over the settings that are honoured. A later value outranks an earlier one. */
    public interface Heir {

        /** Sets a value for one cache, or for the defaults if {@code cache} is null. */
        void inherit(@Nullable String cache, String key, String text, String source);

        void inheritCaffeineSpec(String spec, String source);
    }

    /** A bean that only Boot would call, while it makes that provider's manager. */
    record Customizer(Provider provider, String bean, Reader reader) {}

    private static final String SPEC_PROPERTY = "spring.cache.caffeine.spec";

    final ConfigurableListableBeanFactory beans;
    final ClassLoader classLoader;
    final Choices choices;

    /** Whether Boot would choose a provider but for us: the application turns caching on itself, and names none. */
    final boolean wasAutoDetected;

    private final Environment environment;
    private final Binder binder;
    private final BiFunction<String, String, RuntimeException> failure;
    private @Nullable Provider detected;

    /** @param failure makes the exception that stops start-up, from the problems and their fix */
    public FormerProvider(
            ConfigurableListableBeanFactory beans,
            Environment environment,
            Choices choices,
            BiFunction<String, String, RuntimeException> failure) {
        this.beans = beans;
        this.classLoader = Objects.requireNonNull(beans.getBeanClassLoader());
        this.environment = environment;
        this.binder = Binder.get(environment);
        this.choices = choices;
        this.failure = failure;
        wasAutoDetected = choices.caching() && property("spring.cache.type") == null;
    }

    /** Only once the singletons exist is it known which beans the application uses itself. */
    @Override
    public void afterSingletonsInstantiated() {
        SwitchingReport report = new SwitchingReport(environment, choices);
        new FormerProviderCheck(this, report).run();
        report.stopIfNeeded(failure);
    }

    /** The provider that Boot would choose, if it chose. The last in the list is always available. */
    Provider detect() {
        for (Provider provider : Provider.values()) {
            if (detected == null && isAvailable(provider)) {
                detected = provider;
            }
        }
        return Objects.requireNonNull(detected);
    }

    public void bequeath(Heir heir) {
        for (String name : wasAutoDetected ? caffeineBuilders() : List.<String>of()) {
            bequeath(heir, name, into -> FormerCaffeine.readBuilder(beans.getBean(name), into));
        }
        for (String name : List.of("spring.cache.redis.time-to-live", "spring.cache.couchbase.expiration")) {
            Duration lifetime = binder.bind(name, Duration.class).orElse(Duration.ZERO);
            if (lifetime.compareTo(Duration.ZERO) > 0) {
                heir.inherit(null, "expire-after-write", lifetime.toString(), name);
            }
        }
        String spec = caffeineSpec();
        if (spec != null) {
            heir.inheritCaffeineSpec(spec, property(SPEC_PROPERTY) != null ? SPEC_PROPERTY : "the CaffeineSpec bean");
        }
        // With lru.enabled=true nothing reports the customizers, and they can serve no other purpose.
        if (choices.starter() && property("spring.cache.type") == null) {
            customizers().forEach(customizer -> bequeath(heir, customizer.bean(), customizer.reader()));
        }
    }

    private static void bequeath(Heir heir, String bean, Reader reader) {
        Replacement found = SwitchingReport.read(reader);
        String source = "the bean '" + bean + "'";
        found.defaults().forEach((key, text) -> heir.inherit(null, key, text, source));
        found.caches().forEach((cache, own) -> own.forEach((key, text) -> heir.inherit(cache, key, text, source)));
    }

    /** Readers are called from lambdas, so that none is linked unless its library is there. */
    List<Customizer> customizers() {
        List<Customizer> found = new ArrayList<>();
        for (String name : bootsBeans("JCacheManagerCustomizer")) {
            found.add(new Customizer(JCACHE, name, into -> FormerJCache.readCustomizer(beans.getBean(name), into)));
        }
        for (String name : bootsBeans("RedisCacheManagerBuilderCustomizer")) {
            found.add(
                    new Customizer(REDIS, name, into -> FormerRedis.readBuilderCustomizer(beans.getBean(name), into)));
        }
        for (String name : bootsBeans("Cache2kBuilderCustomizer")) {
            found.add(new Customizer(
                    CACHE2K, name, into -> FormerCache2k.readBuilderCustomizer(beans.getBean(name), into)));
        }
        for (String name : bootsBeans("JCachePropertiesCustomizer")) {
            found.add(new Customizer(JCACHE, name, Reader.NONE));
        }
        for (String name : bootsBeans("CouchbaseCacheManagerBuilderCustomizer")) {
            found.add(new Customizer(COUCHBASE, name, Reader.NONE));
        }
        for (String name : bootsBeans(BootCacheClasses.CUSTOMIZER)) {
            Reader caffeine = into -> FormerCaffeine.readManagerCustomizer(beans.getBean(name), into);
            providerCustomizedBy(name)
                    .ifPresent(provider ->
                            found.add(new Customizer(provider, name, provider == CAFFEINE ? caffeine : Reader.NONE)));
        }
        return found;
    }

    public List<String> cacheNames() {
        return binder.bind("spring.cache.cache-names", Bindable.listOf(String.class)).orElseGet(List::of).stream()
                .filter(StringUtils::hasText)
                .toList();
    }

    /** Whether the application could use caches beyond its {@link #cacheNames}. */
    public boolean allowedOtherNames() {
        return wasAutoDetected && (detect().isShared() || detect() == JCACHE);
    }

    /** The bean that Boot would build Caffeine's caches with, if any. A specification outranks it. */
    List<String> caffeineBuilders() {
        List<String> names = beansOfObjects(CAFFEINE.mainClass);
        if (names.size() > 1) {
            names.removeIf(name -> !beans.getMergedBeanDefinition(name).isPrimary());
        }
        return names.isEmpty() || caffeineSpec() == null ? names : List.of();
    }

    /** Boot takes only a {@code Caffeine<Object, Object>}. A builder with other type arguments serves something else. */
    List<String> beansOfObjects(String className) {
        Class<?> type = find(className);
        List<String> names = beansOf(type);
        if (type != null && !names.isEmpty()) {
            names.removeIf(name -> !Stream.of(BeanTypes.of(beans, name, type).resolveGenerics(Object.class))
                    .allMatch(Object.class::equals));
        }
        return names;
    }

    List<String> beansOf(String className) {
        return beansOf(find(className));
    }

    /** The names of the beans that Boot would inject. */
    private List<String> beansOf(@Nullable Class<?> type) {
        List<String> names = new ArrayList<>();
        for (String name : type == null ? new String[0] : beans.getBeanNamesForType(type, true, false)) {
            if (!beans.containsBeanDefinition(name)
                    || !(beans.getMergedBeanDefinition(name) instanceof AbstractBeanDefinition definition)
                    || (definition.isAutowireCandidate() && definition.isDefaultCandidate())) {
                names.add(name);
            }
        }
        return names;
    }

    /** The class names of the JCache implementations. None is loaded further, as some connect to a server. */
    List<String> jcacheProviders() {
        Class<?> type = find("javax.cache.spi.CachingProvider");
        return type == null
                ? List.of()
                : ServiceLoader.load(type, classLoader).stream()
                        .map(provider -> provider.type().getName())
                        .toList();
    }

    /** Null if the property is not set, or blank. */
    @Nullable
    String property(String name) {
        String text = binder.bind(name, String.class).orElse("");
        return StringUtils.hasText(text) ? text : null;
    }

    private List<String> bootsBeans(String simpleClassName) {
        return beansOf(BootCacheClasses.find(simpleClassName, classLoader));
    }

    private Optional<Provider> providerCustomizedBy(String bean) {
        Class<?> type = Objects.requireNonNull(BootCacheClasses.find(BootCacheClasses.CUSTOMIZER, classLoader));
        String manager = BeanTypes.of(beans, bean, type).getGeneric(0).toClass().getName();
        return Stream.of(Provider.values())
                .filter(provider -> provider.managerClass.equals(manager))
                // The map is always on the class path, so its customizer counts only where nothing else is.
                .filter(provider -> provider != SIMPLE || detect() == SIMPLE)
                .findFirst();
    }

    private boolean isAvailable(Provider provider) {
        return find(provider.mainClass) != null
                && switch (provider) {
                    case JCACHE ->
                        jcacheProviders().size() == 1
                                || property("spring.cache.jcache.provider") != null
                                || !beansOf(JCACHE_MANAGER).isEmpty();
                    case HAZELCAST, COUCHBASE, REDIS ->
                        !beansOf(provider.mainClass).isEmpty();
                    case INFINISPAN, CACHE2K, CAFFEINE, SIMPLE -> true;
                }
                && find(provider.managerClass) != null;
    }

    private @Nullable String caffeineSpec() {
        String text = property(SPEC_PROPERTY);
        Class<?> type = text == null ? find(CAFFEINE_SPEC) : null;
        Object spec = type == null ? null : beans.getBeanProvider(type).getIfUnique();
        return spec == null
                ? text
                : String.valueOf(
                        ReflectionUtils.invokeMethod(ClassUtils.getMethod(spec.getClass(), "toParsableString"), spec));
    }

    private @Nullable Class<?> find(String className) {
        return BootCacheClasses.load(className, classLoader);
    }
}
