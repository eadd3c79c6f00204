package dev.lru.switching;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;

/** Reads what beans tell Spring Data's Redis cache. */
final class FormerRedis {

    private FormerRedis() {}

    static void readDefaults(Object configuration, Replacement into) {
        read(null, (RedisCacheConfiguration) configuration, into);
    }

    static void readBuilderCustomizer(Object customizer, Replacement into) {
        RedisCacheManagerBuilder builder = RedisCacheManager.builder();
        BootCacheClasses.callCustomizer(customizer, builder);
        read(null, builder.cacheDefaults(), into);
        builder.getConfiguredCaches()
                .forEach(name ->
                        read(name, builder.getCacheConfigurationFor(name).orElseThrow(), into));
    }

    private static void read(@Nullable String cache, RedisCacheConfiguration configuration, Replacement into) {
        TtlFunction function = configuration.getTtlFunction();
        if (function.getClass() == TtlFunction.persistent().getClass()) {
            Duration lifetime = function.getTimeToLive("", null);
            into.lifetime(
                    cache,
                    lifetime.compareTo(Duration.ZERO) > 0 ? lifetime : null,
                    configuration.isTimeToIdleEnabled());
        } else {
            into.leaveOut("a TtlFunction");
        }
    }
}
