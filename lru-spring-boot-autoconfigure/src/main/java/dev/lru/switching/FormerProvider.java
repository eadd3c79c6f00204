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
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
public final class FormerProvider {

    public static final String CAFFEINE_SPEC = "com.github.benmanes.caffeine.cache.CaffeineSpec";
    static final String JCACHE_MANAGER = "javax.cache.CacheManager";

    /** A bean that only Boot would call, while it makes that provider's manager. */
    record Customizer(Provider provider, String bean, Reader reader) {}

    private final ConfigurableListableBeanFactory beans;
    private final ClassLoader classLoader;
    private final Binder binder;
    private final Choices choices;

    public FormerProvider(ConfigurableListableBeanFactory beans, Environment environment, Choices choices) {
        this.beans = beans;
        this.classLoader = Objects.requireNonNull(beans.getBeanClassLoader());
        this.binder = Binder.get(environment);
        this.choices = choices;
    }

    /** Whether Boot would choose a provider but for us: the application turns caching on itself, and names none. */
    boolean wasAutoDetected() {
        return choices.caching() && property("spring.cache.type").isEmpty();
    }

    /** The one that Boot would choose, if it chose. */
    Provider detect() {
        return Stream.of(Provider.values())
                .filter(this::isAvailable)
                .findFirst()
                .orElseThrow();
    }

    /** The settings of all caches that a builder bean or a property gives, by key. */
    public Map<String, FormerSetting> defaults() {
        Map<String, FormerSetting> defaults = new HashMap<>();
        for (String name : wasAutoDetected() ? caffeineBuilders() : List.<String>of()) {
            Replacement builder = SwitchingReport.read(into -> FormerCaffeine.readBuilder(beans.getBean(name), into));
            defaults.putAll(settingsIn(name, builder.defaults()));
        }
        for (String name : List.of("spring.cache.redis.time-to-live", "spring.cache.couchbase.expiration")) {
            Duration lifetime = binder.bind(name, Duration.class).orElse(Duration.ZERO);
            if (lifetime.compareTo(Duration.ZERO) > 0) {
                defaults.put("expire-after-write", new FormerSetting(name, lifetime.toString(), null));
            }
        }
        return defaults;
    }

    /**
     * Hands over what each customizer bean sets, with a null name for the defaults. Only under {@code lru.enabled=true}:
     * then nothing reports those beans, and they can serve no other purpose.
     */
    public void readCustomizers(BiConsumer<@Nullable String, Map<String, FormerSetting>> settingsOfCache) {
        if (choices.starter() && property("spring.cache.type").isEmpty()) {
            for (Customizer customizer : customizers()) {
                Replacement found = SwitchingReport.read(customizer.reader());
                settingsOfCache.accept(null, settingsIn(customizer.bean(), found.defaults()));
                found.caches()
                        .forEach((cache, own) -> settingsOfCache.accept(cache, settingsIn(customizer.bean(), own)));
            }
        }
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
        bootsBeans("JCachePropertiesCustomizer").forEach(name -> found.add(new Customizer(JCACHE, name, Reader.NONE)));
        bootsBeans("CouchbaseCacheManagerBuilderCustomizer")
                .forEach(name -> found.add(new Customizer(COUCHBASE, name, Reader.NONE)));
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
        return wasAutoDetected() && (detect().isShared() || detect() == JCACHE);
    }

    /** The bean that Boot would build Caffeine's caches with, if any. A specification outranks it. */
    List<String> caffeineBuilders() {
        List<String> names = beansOfObjects(CAFFEINE.mainClass);
        return caffeineSpec().isPresent()
                ? List.of()
                : names.stream()
                        .filter(name -> names.size() == 1
                                || beans.getMergedBeanDefinition(name).isPrimary())
                        .toList();
    }

    /** Boot takes only a {@code Caffeine<Object, Object>}; one with other type arguments serves something else. */
    List<String> beansOfObjects(String className) {
        return find(className).stream()
                .flatMap(type -> beansOf(type).stream()
                        .filter(name -> Arrays.stream(
                                        BeanTypes.of(beans, name, type).resolveGenerics(Object.class))
                                .allMatch(Object.class::equals)))
                .toList();
    }

    List<String> beansOf(String className) {
        return find(className).map(this::beansOf).orElseGet(List::of);
    }

    /** The names of those that Boot would inject. */
    private List<String> beansOf(Class<?> type) {
        return Stream.of(beans.getBeanNamesForType(type, true, false))
                .filter(name -> !beans.containsBeanDefinition(name)
                        || !(beans.getMergedBeanDefinition(name) instanceof AbstractBeanDefinition definition)
                        || (definition.isAutowireCandidate() && definition.isDefaultCandidate()))
                .toList();
    }

    /** The class names of the JCache implementations. None is loaded further, as some connect to a server. */
    List<String> jcacheProviders() {
        return find("javax.cache.spi.CachingProvider").stream()
                .flatMap(type -> ServiceLoader.load(type, classLoader).stream())
                .map(provider -> provider.type().getName())
                .toList();
    }

    Optional<String> property(String name) {
        return Optional.of(binder.bind(name, String.class).orElseGet(() -> "")).filter(StringUtils::hasText);
    }

    private List<String> bootsBeans(String simpleClassName) {
        return BootCacheClasses.find(simpleClassName, classLoader)
                .map(this::beansOf)
                .orElseGet(List::of);
    }

    private Optional<Provider> providerCustomizedBy(String bean) {
        Class<?> type =
                BootCacheClasses.find(BootCacheClasses.CUSTOMIZER, classLoader).orElseThrow();
        String manager = BeanTypes.of(beans, bean, type).getGeneric(0).toClass().getName();
        return Stream.of(Provider.values())
                .filter(provider -> provider.managerClass.equals(manager))
                // The map is always on the class path, so its customizer counts only where nothing else is.
                .filter(provider -> provider != SIMPLE || detect() == SIMPLE)
                .findFirst();
    }

    private static Map<String, FormerSetting> settingsIn(String bean, Map<String, String> texts) {
        Map<String, FormerSetting> settings = new HashMap<>();
        texts.forEach((key, text) -> settings.put(key, new FormerSetting(key, text, bean)));
        return settings;
    }

    private boolean isAvailable(Provider provider) {
        return find(provider.mainClass).isPresent()
                && find(provider.managerClass).isPresent()
                && switch (provider) {
                    case JCACHE ->
                        jcacheProviders().size() == 1
                                || property("spring.cache.jcache.provider").isPresent()
                                || !beansOf(JCACHE_MANAGER).isEmpty();
                    case HAZELCAST, COUCHBASE, REDIS ->
                        !beansOf(provider.mainClass).isEmpty();
                    case INFINISPAN, CACHE2K, CAFFEINE, SIMPLE -> true;
                };
    }

    public Optional<FormerSetting> caffeineSpec() {
        String name = "spring.cache.caffeine.spec";
        return property(name)
                .map(text -> new FormerSetting(name, text, null))
                .or(() -> find(CAFFEINE_SPEC)
                        .map(type -> beans.getBeanProvider(type).getIfUnique())
                        .map(spec -> new FormerSetting("the CaffeineSpec bean", parsableString(spec), null)));
    }

    private Optional<Class<?>> find(String className) {
        return BootCacheClasses.load(className, classLoader);
    }

    private static String parsableString(Object spec) {
        return String.valueOf(
                ReflectionUtils.invokeMethod(ClassUtils.getMethod(spec.getClass(), "toParsableString"), spec));
    }
}
