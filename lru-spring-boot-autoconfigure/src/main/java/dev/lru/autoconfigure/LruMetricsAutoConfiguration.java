package dev.lru.autoconfigure;

import dev.lru.budget.MemoryBudget;
import dev.lru.diagnostics.Diagnostics;
import dev.lru.metrics.LoadObservations;
import dev.lru.metrics.LruMeterBinder;
import dev.lru.metrics.PrometheusTagAligner;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** Meters for every cache, which Boot binds to each of the application's registries, and observations of loads. */
@AutoConfiguration(after = LruDiagnosticsAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Diagnostics.class)
public final class LruMetricsAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LruMeterBinder lruMeterBinder(Diagnostics diagnostics, MemoryBudget budget, ManagerRegistry managers) {
        return new LruMeterBinder(diagnostics, budget, managers::nameOf);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LoadObservations lruLoadObservations(ObjectProvider<ObservationRegistry> registries) {
        return new LoadObservations(registries);
    }

    @Bean
    static PrometheusTagAligner lruPrometheusTagAligner() {
        return new PrometheusTagAligner();
    }
}
