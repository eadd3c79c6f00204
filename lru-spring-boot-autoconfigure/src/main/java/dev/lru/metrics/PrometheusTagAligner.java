package dev.lru.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Lets our meters stand beside those of a cache that is bound by hand. The Prometheus registry of Boot 3.5 drops a meter
 * whose tag keys differ from those of the first of its name. So the missing keys are added with empty values, which to
 * Prometheus is the same as no label. Other systems tell the two apart, so their registries are left alone.
 */
public final class PrometheusTagAligner implements BeanPostProcessor {

    /** Boot binds meters after a registry's initialisation. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof MeterRegistry registry && bean.getClass().getName().contains("PrometheusMeterRegistry")) {
            registry.config().meterFilter(new EmptyTags());
        }
        return bean;
    }

    private static final class EmptyTags implements MeterFilter {

        private final Map<String, Tags> byMeterName = new ConcurrentHashMap<>();

        @Override
        public Meter.Id map(Meter.Id id) {
            if (!id.getName().startsWith("cache.") || id.getTag("cache") == null) {
                return id;
            }
            Tags empty = byMeterName.computeIfAbsent(
                    id.getName(),
                    name -> Tags.of("cache.manager", "", "name", "")
                            .and(id.getTags().stream()
                                    .map(tag -> Tag.of(tag.getKey(), ""))
                                    .toList()));
            return id.replaceTags(empty.and(id.getTags()));
        }
    }
}
