package dev.lru.autoconfigure;

import dev.lru.intercept.LruCacheInterceptor;
import java.util.Objects;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.cache.annotation.ProxyCachingConfiguration;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches when Spring's own interceptor would advise the beans, so that ours displaces nothing of the user's. */
class OnStockInterceptorCondition extends SpringBootCondition {

    static final String STOCK_INTERCEPTOR = "cacheInterceptor";

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
        if (!beans.containsBeanDefinition(STOCK_INTERCEPTOR)
                || !isSprings(beans.getBeanDefinition(STOCK_INTERCEPTOR))) {
            return ConditionOutcome.noMatch("caching is not advised by the interceptor of @EnableCaching");
        }
        for (String name : beans.getBeanNamesForType(CacheInterceptor.class, true, false)) {
            if (beans.containsBeanDefinition(name)
                    && beans.getBeanDefinition(name).isPrimary()
                    && beans.getType(name, false) != LruCacheInterceptor.class) {
                return ConditionOutcome.noMatch("the application has its own CacheInterceptor, '" + name + "'");
            }
        }
        return ConditionOutcome.match("caching is advised by the interceptor of @EnableCaching");
    }

    /** Matches when Spring's own source of operations is the only one, too. */
    static final class AndSource extends OnStockInterceptorCondition {

        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
            for (String name : beans.getBeanNamesForType(CacheOperationSource.class, true, false)) {
                if (!beans.containsBeanDefinition(name) || !isSprings(beans.getBeanDefinition(name))) {
                    return ConditionOutcome.noMatch("the application has its own CacheOperationSource, '" + name + "'");
                }
            }
            return super.getMatchOutcome(context, metadata);
        }
    }

    private static boolean isSprings(BeanDefinition interceptor) {
        return ProxyCachingConfiguration.class.getName().equals(interceptor.getFactoryBeanName());
    }
}
