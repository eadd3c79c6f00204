package dev.lru.autoconfigure;

import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.diagnostics.Diagnostics;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/**
 * Watches every cache from its first use, for the endpoint and the meters. It does not ask for a manager bean, since a
 * manager may be hidden inside another.
 */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(ManagerRegistry.class)
public final class LruDiagnosticsAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Diagnostics lruDiagnostics(Environment environment) {
        // Read directly, since the endpoint's properties need Actuator. While keys are hidden, nobody can ask why one
        // is gone.
        String showKeys = environment.getProperty(LruEndpointProperties.PREFIX + ".show-keys", "never");
        return new Diagnostics(!showKeys.isBlank() && !showKeys.strip().equalsIgnoreCase("never"));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerAttachment lruDiagnosticsAttachment(Diagnostics diagnostics) {
        return manager -> manager.forEachCache(cache -> diagnostics.watch(cache.getNativeCache()));
    }
}
