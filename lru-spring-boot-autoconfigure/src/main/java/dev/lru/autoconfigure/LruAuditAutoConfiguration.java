package dev.lru.autoconfigure;

import dev.lru.cache.LruCacheManager;
import dev.lru.intercept.audit.CacheAudit;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Checks cache annotations and per-cache settings at start-up. */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean({LruCacheManager.class, LruProperties.class})
@Conditional(LruAuditAutoConfiguration.OnAuditEnabled.class)
public final class LruAuditAutoConfiguration {

    /** The most edits between a misspelt cache name and the one that was meant. Short names allow fewer. */
    private static final int SLIP = 2;

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CacheAudit lruCacheAudit(ConfigurableListableBeanFactory beans, WrittenSettings settings) {
        return new CacheAudit(
                beans,
                used -> settings.unusedCacheNames(used).stream()
                        .collect(Collectors.toMap(name -> name, name -> nearest(name, used))));
    }

    private static String nearest(String written, Set<String> used) {
        return used.stream()
                .min(Comparator.comparingInt(name -> Misspelling.distance(written, name)))
                .filter(name -> Misspelling.distance(written, name) <= Math.min(SLIP, name.length() / 2))
                .orElse("");
    }

    static final class OnAuditEnabled extends SpringBootCondition {
        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            boolean on = WrittenSettings.flag("audit.enabled", context.getEnvironment())
                    .orElse(true);
            return new ConditionOutcome(on, "lru.audit.enabled is " + on);
        }
    }
}
