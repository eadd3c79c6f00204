package dev.lru.autoconfigure;

import dev.lru.verify.Verifier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Checks hits in the caches that have a {@code verify} setting. A customizer may give that, so no property decides. */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(ManagerRegistry.class)
public final class LruVerifyAutoConfiguration {

    /** Set by {@code @AutoConfigureLru(verify = true)}. It is no setting for applications. */
    public static final String EVERY_HIT = "dev.lru.test.verify";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Verifier lruVerifier(Environment environment, ObjectProvider<LruProperties> properties) {
        return new Verifier(
                environment.getProperty(EVERY_HIT, Boolean.class, false),
                () -> properties.getObject().redis().maxStaleness());
    }
}
