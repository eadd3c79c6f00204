package dev.lru.invalidation.redis;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Keeps the fields that {@link LettuceConnector} reads in a native image. Loads no class of Lettuce. */
public final class LettuceHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection()
                .registerTypeIfPresent(
                        classLoader,
                        "io.lettuce.core.RedisClient",
                        type -> type.withField(LettuceConnector.ADDRESS_FIELD))
                .registerTypeIfPresent(
                        classLoader,
                        "io.lettuce.core.cluster.RedisClusterClient",
                        type -> type.withField(LettuceConnector.CLUSTER_ADDRESSES_FIELD))
                .registerTypeIfPresent(
                        classLoader,
                        "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
                        type -> type.withField(LettuceConnector.CONFIGURATION_FIELD));
    }
}
