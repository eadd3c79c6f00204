package dev.lru.autoconfigure;

import dev.lru.codec.KryoLibrary;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Stops start-up if {@code copy} is set and Kryo is missing. Otherwise a cache would fail only when it is first used. */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(ManagerRegistry.class)
@ConditionalOnMissingClass(KryoLibrary.CLASS_OF_VERSION_5)
public final class LruCopyAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanFactoryPostProcessor lruCopyCheck(Environment environment) {
        return beans -> {
            if (LruProperties.isAnySet(environment, "copy")) {
                throw new LruSettingsException(
                        "A cache has copy=true, but Kryo 5 is not on the class path.", KryoLibrary.ADVICE);
            }
        };
    }
}
