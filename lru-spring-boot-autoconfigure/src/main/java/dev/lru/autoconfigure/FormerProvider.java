package dev.lru.autoconfigure;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * What the application configured for the provider that Boot would have chosen in our place. Changing a dependency
 * must not drop a lifetime unnoticed, so each such thing is either honoured or stops start-up.
 */
final class FormerProvider {

    static final String CAFFEINE_SPEC = "com.github.benmanes.caffeine.cache.CaffeineSpec";

    private static final String SPEC_PROPERTY = "spring.cache.caffeine.spec";
    private static final String REDIS_LIFETIME = "spring.cache.redis.time-to-live";
    private static final List<String> UNREADABLE_PROPERTIES = List.of(
            "spring.cache.jcache.config", "spring.cache.infinispan.config", "spring.cache.couchbase.expiration");
    private static final String FIX = "Move its bounds and lifetimes to lru.defaults, lru.caches or an"
            + " LruCacheCustomizer bean, and remove it. If it serves something else, set spring.cache.type=lru."
            + " To keep that provider, name it in spring.cache.type.";

    private final ConfigurableListableBeanFactory beans;
    private final ClassLoader classLoader;
    private final Binder binder;

    FormerProvider(ConfigurableListableBeanFactory beans, ClassLoader classLoader, Environment environment) {
        this.beans = beans;
        this.classLoader = classLoader;
        this.binder = Binder.get(environment);
    }

    /** The settings to inherit. */
    Map<String, SettingValue> defaults() {
        Map<String, SettingValue> defaults = new HashMap<>();
        Duration lifetime = binder.bind(REDIS_LIFETIME, Duration.class).orElseGet(() -> Duration.ZERO);
        if (lifetime.compareTo(Duration.ZERO) > 0) {
            defaults.put("expire-after-write", new SettingValue(REDIS_LIFETIME, lifetime.toString(), null));
        }
        caffeineSpec().map(CaffeineSpecReader::read).ifPresent(defaults::putAll);
        return defaults;
    }

    void refuseWhatCannotBeRead() {
        for (String name : UNREADABLE_PROPERTIES) {
            if (property(name).isPresent()) {
                throw new LruSettingsException(name + " configures another cache provider, and would be ignored.", FIX);
            }
        }
        unreadableBeanTypes().forEach(this::refuseBeansOf);
    }

    private void refuseBeansOf(ResolvableType type) {
        for (String name : beans.getBeanNamesForType(type.toClass(), true, false)) {
            Class<?>[] arguments = BeanTypes.of(beans, name, type.toClass()).resolveGenerics(Object.class);
            if (Arrays.equals(arguments, type.resolveGenerics())) {
                throw new LruSettingsException(
                        "The bean '" + name + "', a " + type.toClass().getSimpleName()
                                + ", configures another cache provider, and would be ignored.",
                        FIX);
            }
        }
    }

    private Stream<ResolvableType> unreadableBeanTypes() {
        Stream<ResolvableType> plain = Stream.of(
                        // As in Boot, a specification outranks a builder.
                        caffeineSpec().isPresent()
                                ? Optional.<Class<?>>empty()
                                : find("com.github.benmanes.caffeine.cache.Caffeine"),
                        find("com.github.benmanes.caffeine.cache.CacheLoader"),
                        find("org.springframework.data.redis.cache.RedisCacheConfiguration"),
                        BootCacheClasses.find("RedisCacheManagerBuilderCustomizer", classLoader),
                        BootCacheClasses.find("Cache2kBuilderCustomizer", classLoader))
                .flatMap(Optional::stream)
                .map(FormerProvider::ofObjects);
        return Stream.concat(plain, caffeineManagerCustomizer().stream());
    }

    private Optional<ResolvableType> caffeineManagerCustomizer() {
        return BootCacheClasses.find(BootCacheClasses.CUSTOMIZER, classLoader)
                .flatMap(customizer -> find("com.github.benmanes.caffeine.cache.Caffeine")
                        .flatMap(present -> find("org.springframework.cache.caffeine.CaffeineCacheManager"))
                        .map(manager -> ResolvableType.forClassWithGenerics(customizer, manager)));
    }

    private Optional<SettingValue> caffeineSpec() {
        return property(SPEC_PROPERTY)
                .or(() -> find(CAFFEINE_SPEC)
                        .map(type -> beans.getBeanProvider(type).getIfUnique())
                        .map(spec -> new SettingValue("the CaffeineSpec bean", parsableString(spec), null)));
    }

    private Optional<SettingValue> property(String name) {
        String text = binder.bind(name, String.class).orElseGet(() -> "");
        return StringUtils.hasText(text) ? Optional.of(new SettingValue(name, text, null)) : Optional.empty();
    }

    private Optional<Class<?>> find(String className) {
        return BootCacheClasses.load(className, classLoader);
    }

    /** Boot applies only a {@code Caffeine<Object, Object>}; one with other type arguments serves something else. */
    private static ResolvableType ofObjects(Class<?> type) {
        return type.getTypeParameters().length == 2
                ? ResolvableType.forClassWithGenerics(type, Object.class, Object.class)
                : ResolvableType.forClass(type);
    }

    private static String parsableString(Object spec) {
        return String.valueOf(
                ReflectionUtils.invokeMethod(ClassUtils.getMethod(spec.getClass(), "toParsableString"), spec));
    }
}
