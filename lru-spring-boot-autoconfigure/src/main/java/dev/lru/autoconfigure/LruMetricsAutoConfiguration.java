package dev.lru.autoconfigure;

import dev.lru.diagnostics.Diagnostics;
import dev.lru.metrics.LruMeterBinder;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Meters for every cache. Boot binds them to each of the application's registries. */
@AutoConfiguration(after = LruDiagnosticsAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Diagnostics.class)
public final class LruMetricsAutoConfiguration {

    @Bean
    static LruMeterBinder lruMeterBinder(Diagnostics diagnostics) {
        return new LruMeterBinder(diagnostics);
    }
}
