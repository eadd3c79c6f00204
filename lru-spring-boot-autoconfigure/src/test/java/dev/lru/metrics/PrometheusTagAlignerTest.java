package dev.lru.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.autoconfigure.LruAutoConfiguration;
import dev.lru.autoconfigure.LruDiagnosticsAutoConfiguration;
import dev.lru.autoconfigure.LruMetricsAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.cache.CaffeineCacheMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;

class PrometheusTagAlignerTest {

    @ParameterizedTest
    @CsvSource({"true, ''", "false, ''", "true, team=shop"})
    void ourMetersStandBesideThoseBoundByHand(boolean handBoundFirst, String ownTag) {
        String[] tags = ownTag.isEmpty() ? new String[0] : ownTag.split("=");
        var own = Caffeine.newBuilder().recordStats().build();
        Consumer<MeterRegistry> bindByHand = registry -> CaffeineCacheMetrics.monitor(registry, own, "own", tags);
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        LruAutoConfiguration.class,
                        LruDiagnosticsAutoConfiguration.class,
                        LruMetricsAutoConfiguration.class,
                        MetricsAutoConfiguration.class,
                        PrometheusMetricsExportAutoConfiguration.class))
                .run(context -> {
                    PrometheusMeterRegistry registry = context.getBean(PrometheusMeterRegistry.class);
                    if (handBoundFirst) {
                        bindByHand.accept(registry);
                    }
                    context.getBean(CacheManager.class).getCache("books").get(1);
                    if (!handBoundFirst) {
                        bindByHand.accept(registry);
                    }
                    own.getIfPresent(1);

                    // As Prometheus stores them: an empty label is no label.
                    assertThat(registry.scrape().replaceAll(",\\w+=\"\"", "").lines())
                            .contains(
                                    "cache_gets_total{cache=\"books\",cache_manager=\"cacheManager\",name=\"books\",result=\"miss\"} 1.0")
                            .anyMatch(line -> line.matches("cache_gets_total.cache=\"own\",result=\"miss\".* 1.0"));
                });
    }
}
