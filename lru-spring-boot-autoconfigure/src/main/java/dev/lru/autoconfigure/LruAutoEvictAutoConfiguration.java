package dev.lru.autoconfigure;

import dev.lru.actuate.LruEndpointSection;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.sql.AutoEvict;
import java.util.Map;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Watches the application's data sources, if any cache has {@code auto-evict}. */
@AutoConfiguration(
        after = {LruAutoConfiguration.class, LruRedisAutoConfiguration.class, LruSharedAutoConfiguration.class})
@Conditional({OnLruEnabledCondition.class, LruAutoEvictAutoConfiguration.OnAutoEvict.class})
@ConditionalOnBean({CacheManager.class, ManagerRegistry.class})
public final class LruAutoEvictAutoConfiguration {

    static final String BEAN = "lruAutoEvict";

    static final class OnAutoEvict implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return LruProperties.isAnySet(context.getEnvironment(), "auto-evict");
        }
    }

    @Bean(BEAN)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AutoEvict lruAutoEvict() {
        return new AutoEvict(System::nanoTime);
    }

    @Bean
    @Lazy(false)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DataSourceWatcher lruDataSourceWatcher() {
        return new DataSourceWatcher();
    }

    /** It comes after the link's attachment, as the other instances must hear of earlier writes. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerAttachment lruAutoEvictAttachment(AutoEvict autoEvict) {
        return manager -> autoEvict.attach(CacheInternals.of(manager));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LruEndpointSection lruAutoEvictSection(AutoEvict autoEvict) {
        return new LruEndpointSection() {
            @Override
            public String name() {
                return "autoEvict";
            }

            @Override
            public Map<String, Object> describe() {
                return autoEvict.describe();
            }
        };
    }
}
