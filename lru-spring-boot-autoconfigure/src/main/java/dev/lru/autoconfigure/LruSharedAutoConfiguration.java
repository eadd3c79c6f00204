package dev.lru.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.lru.actuate.SharedSection;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.codec.Secret;
import dev.lru.codec.ValueCodec;
import dev.lru.core.inspect.Inspection;
import dev.lru.invalidation.InvalidationLink;
import dev.lru.invalidation.SharedCaches;
import dev.lru.metrics.SharedMeterBinder;
import dev.lru.shared.SharedTier;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/** With {@code shared=true}, keeps a cache's values in Redis too, for all instances. */
@AutoConfiguration(after = LruRedisAutoConfiguration.class)
@ConditionalOnBean(LruProperties.class)
public final class LruSharedAutoConfiguration {

    /** A customizer can share a cache too, so each cache is looked at when it is made. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerAttachment lruSharingAttachment(ConfigurableApplicationContext context) {
        if (LruProperties.isAnySet(context.getEnvironment(), "shared")) {
            isSharing(context.getEnvironment());
        }
        return manager -> manager.forEachCache(cache -> {
            if (Inspection.of(cache.getNativeCache()).features().shared() && isSharing(context.getEnvironment())) {
                String managerName = context.getBean(ManagerRegistry.class).nameOf(manager);
                context.getBean(SharedTier.class)
                        .share(
                                managerName,
                                requireNonNull(CacheInternals.behind(cache)),
                                context.getBean(Values.CODEC, ValueCodec.class));
            }
        });
    }

    /** With the link turned off in so many words, as for a test or a single instance, shared caches stay local. */
    private static boolean isSharing(Environment environment) {
        boolean linked = WrittenSettings.flag("redis.enabled", environment)
                .orElseThrow(() -> new LruSettingsException(
                        "A cache has shared=true, which needs the link to Redis.",
                        "Set lru.redis.enabled=true, or set it to false to keep that cache on this instance."));
        if (linked && !hasSecret(environment)) {
            throw new LruSettingsException("A cache has shared=true, but lru.redis.secret is not set.", Secret.ADVICE);
        }
        return linked;
    }

    private static boolean hasSecret(Environment environment) {
        return StringUtils.hasText(secretText(environment));
    }

    static String secretText(Environment environment) {
        return Binder.get(environment).bind("lru.redis.secret", String.class).orElse("");
    }

    /** The secret decides, since the writes of an instance that shares no cache itself must reach the ledger too. */
    static final class OnSecretCondition implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return hasSecret(context.getEnvironment());
        }
    }

    @ConditionalOnBean(SharedCaches.class)
    @Conditional(OnSecretCondition.class)
    @ImportRuntimeHints(ScriptHints.class)
    static final class Values {

        static final String CODEC = "lruSharedCodec";

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static SharedTier lruSharedTier(LruProperties properties, ConfigurableApplicationContext context) {
            LruProperties.Redis redis = properties.redis();
            if (redis.timeout().toMillis() < 1) {
                throw new LruSettingsException(
                        "lru.redis.timeout is under 1ms, so no call to Redis could succeed.",
                        "Remove it, to use 100ms.");
            }

            try {
                return new SharedTier(
                        LruRedisAutoConfiguration.channel(redis, context.getEnvironment()),
                        requireNonNull(redis.secret()),
                        redis.maxStaleness(),
                        redis.timeout(),
                        () -> context.getBean(InvalidationLink.class));
            } catch (IllegalArgumentException badChannel) {
                throw new LruSettingsException(
                        "Shared values cannot be named after the Redis channel. " + badChannel.getMessage(),
                        "Set lru.redis.channel to a name without braces.");
            }
        }

        @Bean(CODEC)
        @Lazy
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static ValueCodec lruSharedCodec(ConfigurableApplicationContext context) {
            return new ValueCodec(requireNonNull(context.getClassLoader()));
        }

        @Bean
        static SharedSection lruSharedSection(SharedTier tier) {
            return new SharedSection(tier);
        }
    }

    @ConditionalOnBean(SharedCaches.class)
    @Conditional(OnSecretCondition.class)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static final class SharedMeters {

        @Bean
        static SharedMeterBinder lruSharedMeterBinder(SharedTier tier) {
            return new SharedMeterBinder(tier);
        }
    }

    static final class ScriptHints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern("dev/lru/shared/*.lua");
        }
    }
}
