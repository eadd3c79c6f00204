package dev.lru.autoconfigure;

import dev.lru.cache.LruCacheManager;
import dev.lru.diagnostics.Diagnostics;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Watches every cache from its first use, for the endpoint and the meters. */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(LruCacheManager.class)
@Conditional(OnLruEnabledCondition.class)
public final class LruDiagnosticsAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Diagnostics lruDiagnostics(Environment environment) {
        // Read directly, since a post-processor needs this bean before properties are bound. While keys are hidden,
        // nobody can ask why one is gone.
        String showKeys = environment.getProperty(LruEndpointProperties.PREFIX + ".show-keys", "never");
        return new Diagnostics(!showKeys.isBlank() && !showKeys.strip().equalsIgnoreCase("never"));
    }

    /** A post-processor, because under lazy initialisation the endpoint comes to life long after the traffic. */
    @Bean
    static BeanPostProcessor lruDiagnosticsPostProcessor(Diagnostics diagnostics) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String beanName) {
                if (bean instanceof LruCacheManager manager) {
                    manager.forEachCache(cache -> diagnostics.watch(cache.getNativeCache()));
                }
                return bean;
            }
        };
    }
}
