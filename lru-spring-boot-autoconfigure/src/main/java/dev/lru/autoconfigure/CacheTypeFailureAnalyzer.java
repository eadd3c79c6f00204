package dev.lru.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Boot's own advice for {@code spring.cache.type=lru} is to choose another provider. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class CacheTypeFailureAnalyzer extends AbstractFailureAnalyzer<BindException> {

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, BindException cause) {
        ConfigurationProperty property = cause.getProperty();
        if (property == null
                || !cause.getName().toString().equals("spring.cache.type")
                || !property.getValue().toString().strip().equalsIgnoreCase("lru")) {
            return null;
        }
        return new FailureAnalysis(
                "The application binds Boot's CacheProperties, which do not allow spring.cache.type=lru ("
                        + property.getOrigin() + ").",
                "Replace that line with lru.enabled=true",
                cause);
    }
}
