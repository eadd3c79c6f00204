package dev.lru.autoconfigure;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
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
final class FormerProvider {

    static final String CAFFEINE_SPEC = "com.github.benmanes.caffeine.cache.CaffeineSpec";
    static final String JCACHE_MANAGER = "javax.cache.CacheManager";

    private final ConfigurableListableBeanFactory beans;
    private final ClassLoader classLoader;
    private final Binder binder;

    FormerProvider(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.classLoader = Objects.requireNonNull(beans.getBeanClassLoader());
        this.binder = Binder.get(environment);
    }

    /** Whether Boot would choose a provider but for us: the application turns caching on itself, and names none. */
    boolean wasAutoDetected() {
        return beans.getBeanNamesForType(LruAutoConfiguration.Caching.class, true, false).length == 0
                && property("spring.cache.type").isEmpty();
    }

    /** The one that Boot would choose, if it chose. */
    Provider detect() {
        return Stream.of(Provider.values())
                .filter(this::isAvailable)
                .findFirst()
                .orElseThrow();
    }

    /** The settings to inherit, by key. */
    Map<String, SettingValue> defaults() {
        Map<String, SettingValue> defaults = new HashMap<>();
        for (String name : wasAutoDetected() ? caffeineBuilders() : List.<String>of()) {
            Replacement builder = new Replacement();
            FormerCaffeine.readBuilder(beans.getBean(name), builder);
            builder.defaults()
                    .forEach((key, text) -> defaults.put(
                            key, new SettingValue(key, text, new SettingValue.Place("in the bean '" + name + "'"))));
        }
        for (String name : List.of("spring.cache.redis.time-to-live", "spring.cache.couchbase.expiration")) {
            Duration lifetime = binder.bind(name, Duration.class).orElse(Duration.ZERO);
            if (lifetime.compareTo(Duration.ZERO) > 0) {
                defaults.put("expire-after-write", new SettingValue(name, lifetime.toString(), null));
            }
        }
        caffeineSpec().map(CaffeineSpecReader::read).ifPresent(defaults::putAll);
        return defaults;
    }

    List<String> cacheNames() {
        return binder.bind("spring.cache.cache-names", Bindable.listOf(String.class)).orElseGet(List::of).stream()
                .filter(StringUtils::hasText)
                .toList();
    }

    /** Whether the application could use caches beyond its {@link #cacheNames}. */
    boolean allowedOtherNames() {
        return wasAutoDetected() && (detect().isShared() || detect() == Provider.JCACHE);
    }

    /** The bean that Boot would build Caffeine's caches with, if any. A specification outranks it. */
    List<String> caffeineBuilders() {
        List<String> names = beansOfObjects(Provider.CAFFEINE.mainClass);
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
    List<String> beansOf(Class<?> type) {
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

    private Optional<SettingValue> caffeineSpec() {
        String name = "spring.cache.caffeine.spec";
        return property(name)
                .map(text -> new SettingValue(name, text, null))
                .or(() -> find(CAFFEINE_SPEC)
                        .map(type -> beans.getBeanProvider(type).getIfUnique())
                        .map(spec -> new SettingValue("the CaffeineSpec bean", parsableString(spec), null)));
    }

    private Optional<Class<?>> find(String className) {
        return BootCacheClasses.load(className, classLoader);
    }

    private static String parsableString(Object spec) {
        return String.valueOf(
                ReflectionUtils.invokeMethod(ClassUtils.getMethod(spec.getClass(), "toParsableString"), spec));
    }
}
