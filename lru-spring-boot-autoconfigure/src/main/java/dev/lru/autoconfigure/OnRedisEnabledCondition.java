package dev.lru.autoconfigure;

import dev.lru.cache.LruCacheManager;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches when {@code lru.redis.enabled} is on and some cache manager may be ours. */
final class OnRedisEnabledCondition extends SpringBootCondition implements ConfigurationCondition {

    @Override
    public ConfigurationPhase getConfigurationPhase() {
        return ConfigurationPhase.REGISTER_BEAN;
    }

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        if (!WrittenSettings.flag("redis.enabled", context.getEnvironment()).orElse(false)) {
            return ConditionOutcome.noMatch("lru.redis.enabled is false");
        }
        ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
        for (String name : beans.getBeanNamesForType(CacheManager.class, true, false)) {
            // A bean declared as a plain CacheManager may turn out to be ours, and must not be left out silently.
            Class<?> declared = beans.getType(name, false);
            if (declared == null || declared.isAssignableFrom(LruCacheManager.class)) {
                return ConditionOutcome.match("lru.redis.enabled is true");
            }
        }
        // A manager from our factory may be hidden in another manager, or in any bean.
        if (DeclaredBean.allIn(beans)
                .filter(bean -> !bean.comesFrom(List.of(getClass().getPackageName() + ".Lru")))
                .anyMatch(bean -> bean.refersTo(LruCacheManagerFactory.class::equals))) {
            return ConditionOutcome.match("lru.redis.enabled is true, and a bean may make an LruCacheManager");
        }
        return ConditionOutcome.noMatch("no cache manager is an LruCacheManager");
    }
}
