package dev.lru.autoconfigure;

import dev.lru.actuate.RedisLinkSection;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.SharedCaches;
import dev.lru.invalidation.SharedLedger;
import dev.lru.invalidation.redis.LettuceConnector;
import dev.lru.invalidation.redis.LettuceHints;
import dev.lru.metrics.RedisLinkMeterBinder;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** With {@code lru.redis.enabled=true}, makes an evict on one instance reach the others over Redis. */
@AutoConfiguration(after = LruAutoConfiguration.class)
@ConditionalOnBean(LruProperties.class)
@Conditional(OnRedisEnabledCondition.class)
@ImportRuntimeHints(LettuceHints.class)
public final class LruRedisAutoConfiguration {

    private static final Duration SHORTEST_STALENESS = Duration.ofMillis(100);
    static final String ADD_THE_STARTER =
            "Add the dependency org.springframework.boot:spring-boot-starter-data-redis, or set lru.redis.enabled=false.";

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SharedCaches lruSharedCaches(LruProperties properties, ObjectProvider<SharedLedger> ledger) {
        return new SharedCaches(maxStaleness(properties.redis()), ledger.getIfAvailable());
    }

    private static Duration maxStaleness(LruProperties.Redis redis) {
        Duration bound = redis.maxStaleness();
        if (bound.compareTo(SHORTEST_STALENESS) < 0) {
            throw new LruSettingsException(
                    "lru.redis.max-staleness is " + bound.toMillis()
                            + "ms, which ordinary scheduling delays would break.",
                    "Set it to " + SHORTEST_STALENESS.toMillis() + "ms or more.");
        }
        return bound;
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LastToClose lruLastToClose() {
        return new LastToClose();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RedisHealthRemover lruRedisHealthRemover(Environment environment) {
        return new RedisHealthRemover(environment);
    }

    @Bean
    static RedisLinkSection lruRedisLinkSection(InvalidationLink link) {
        return new RedisLinkSection(link);
    }

    // As a lifecycle bean the link is made at start-up, and so fails there, even under lazy initialisation.
    @Bean
    static InvalidationLink lruInvalidationLink(
            SharedCaches caches,
            LruProperties properties,
            LastToClose lastToClose,
            ConfigurableApplicationContext context) {
        ClassLoader classLoader = context.getClassLoader();
        if (!ClassUtils.isPresent("org.springframework.data.redis.connection.RedisConnectionFactory", classLoader)) {
            throw new LruSettingsException(
                    "lru.redis.enabled is true, but Spring Data Redis is not on the class path.", ADD_THE_STARTER);
        }
        if (!ClassUtils.isPresent("io.lettuce.core.RedisClient", classLoader)) {
            throw new LruSettingsException(
                    "lru.redis.enabled is true, but Lettuce is not on the class path.",
                    "Add the dependency io.lettuce:lettuce-core. The application keeps its own Redis client;"
                            + " if that is Jedis, also set spring.data.redis.client-type=jedis.");
        }
        LettuceConnectionFactory factory = LettuceFactorySource.of(context, lastToClose);
        LettuceConnector connector =
                new LettuceConnector(factory, channel(properties.redis(), context.getEnvironment()));
        InvalidationLink link = new InvalidationLink(caches, connector, factory.getPhase() + 1, context::isClosed);
        lastToClose.add(link::finish);
        return link;
    }

    static String channel(LruProperties.Redis redis, Environment environment) {
        String chosen = redis.channel();
        if (chosen != null) {
            return chosen;
        }
        String application = environment.getProperty("spring.application.name", "");
        return "lru:" + (StringUtils.hasText(application) ? application.strip() : "application");
    }

    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static final class Meters {

        @Bean
        static RedisLinkMeterBinder lruRedisLinkMeterBinder(InvalidationLink link) {
            return new RedisLinkMeterBinder(link);
        }
    }
}
