package dev.lru.autoconfigure;

import dev.lru.actuate.LruEndpoint;
import dev.lru.actuate.LruEndpointJmxExtension;
import dev.lru.actuate.LruEndpointSection;
import dev.lru.actuate.LruEndpointWebExtension;
import dev.lru.budget.MemoryBudget;
import dev.lru.cache.LruCacheManager;
import dev.lru.diagnostics.Diagnostics;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** The {@code lru} endpoint, where Actuator exposes it. */
@AutoConfiguration(after = LruDiagnosticsAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(Diagnostics.class)
public final class LruEndpointAutoConfiguration {

    /** Nested, since its condition cannot even be loaded without Actuator. */
    @ConditionalOnAvailableEndpoint(LruEndpoint.class)
    @EnableConfigurationProperties(LruEndpointProperties.class)
    static final class Exposed {

        @Bean
        LruEndpoint lruEndpoint(
                ListableBeanFactory beans,
                ManagerRegistry managers,
                Diagnostics diagnostics,
                MemoryBudget budget,
                ObjectProvider<LruEndpointSection> sections) {
            // Under lazy initialisation nobody may have asked for the managers yet.
            beans.getBeansOfType(LruCacheManager.class);
            return new LruEndpoint(
                    managers::byName,
                    diagnostics,
                    budget,
                    sections.orderedStream().toList());
        }

        @Bean
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
        LruEndpointWebExtension lruEndpointWebExtension(LruEndpoint endpoint, LruEndpointProperties properties) {
            return new LruEndpointWebExtension(endpoint, properties.showKeys(), properties.roles());
        }

        @Bean
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.JMX)
        LruEndpointJmxExtension lruEndpointJmxExtension(LruEndpoint endpoint, LruEndpointProperties properties) {
            return new LruEndpointJmxExtension(endpoint, properties.showKeys());
        }
    }
}
