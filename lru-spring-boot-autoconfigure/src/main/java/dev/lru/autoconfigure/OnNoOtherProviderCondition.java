package dev.lru.autoconfigure;

import dev.lru.cache.LruCache;
import java.util.Objects;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.Cache;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless the application chose a provider: by {@code spring.cache.type}, or by defining its caches as beans. */
final class OnNoOtherProviderCondition extends SpringBootCondition implements ConfigurationCondition {

    /** Whether the application asks for this starter outright. {@code spring.cache.type} outranks {@code lru.enabled}. */
    static boolean isLruChosen(Environment environment) {
        String type = cacheType(environment);
        return type.isEmpty()
                ? WrittenSettings.flag("enabled", environment).orElse(false)
                : type.equalsIgnoreCase("lru");
    }

    @Override
    public ConfigurationPhase getConfigurationPhase() {
        return ConfigurationPhase.REGISTER_BEAN;
    }

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String type = cacheType(context.getEnvironment());
        if (isLruChosen(context.getEnvironment())) {
            return ConditionOutcome.match("the application chose the LRU starter");
        } else if (!type.isEmpty()) {
            return ConditionOutcome.noMatch("spring.cache.type is " + type);
        }
        ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
        for (String name : beans.getBeanNamesForType(Cache.class, true, false)) {
            if (beans.getType(name, false) != LruCache.class) {
                return ConditionOutcome.noMatch("Boot builds a cache manager around the Cache bean '" + name + "'");
            }
        }
        return ConditionOutcome.match("no other cache provider was chosen");
    }

    static String cacheType(Environment environment) {
        return Binder.get(environment)
                .bind("spring.cache.type", String.class)
                .orElseGet(() -> "")
                .strip();
    }
}
