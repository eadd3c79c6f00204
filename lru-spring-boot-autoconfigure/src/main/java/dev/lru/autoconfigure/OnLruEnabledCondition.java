package dev.lru.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Reads {@code lru.enabled} strictly. Boot's own condition would take a slip such as {@code ture} for false. */
final class OnLruEnabledCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean enabled =
                WrittenSettings.flag("enabled", context.getEnvironment()).orElse(true);
        return new ConditionOutcome(enabled, "lru.enabled is " + enabled);
    }
}
