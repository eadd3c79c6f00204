package dev.lru.autoconfigure;

import dev.lru.codec.Secret;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DataSizeUnit;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataUnit;

/**
 * The settings under {@code lru}. A component here, or in {@link CacheSettings}, is all that a new setting needs: its
 * type decides how it is checked, and its description becomes the IDE's help.
 *
 * @param enabled Whether the starter is on. Written as true, it also starts despite another provider's configuration.
 * @param defaults Settings of every cache.
 * @param caches Settings by cache name. Each one falls back to lru.defaults separately.
 * @param memory Bytes, such as 256MB, or a share of the heap, such as 30%, for all caches that have no capacity or
 *     max-weight. When not set, a quarter of the heap is their ceiling.
 */
@Lazy // The starter reads WrittenSettings, so this is bound only for Actuator and the Redis link.
@ConfigurationProperties("lru")
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
public record LruProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue @NestedConfigurationProperty CacheSettings defaults,
        @DefaultValue Map<String, CacheSettings> caches,
        @DataSizeUnit(DataUnit.BYTES) @Nullable ShareOrAmount memory,
        @DefaultValue Audit audit,
        @DefaultValue Redis redis,
        @DefaultValue Hibernate hibernate) {

    /** For a condition: whether a setting such as {@code auto-evict} or {@code verify} is on for any cache. */
    static boolean isAnySet(Environment environment, String key) {
        Set<String> seen = new HashSet<>();
        for (WrittenSetting written : WrittenSetting.allIn(environment)) {
            SettingName name = SettingName.parse(written.path());
            if (name != null
                    && name.key().equals(key)
                    && seen.add(name.path())
                    && !written.value().isOff()) {
                return true;
            }
        }
        return false;
    }

    /**
     * The settings under {@code lru.audit}.
     *
     * @param enabled Whether to check cache annotations and settings at start-up.
     * @param ignore Ids of the findings to leave out.
     */
    public record Audit(
            @DefaultValue("true") boolean enabled,
            @DefaultValue List<String> ignore) {}

    /**
     * The settings under {@code lru.redis}.
     *
     * @param enabled Whether an evict on one instance reaches the others, over spring.data.redis.
     * @param maxStaleness Longest that an instance may serve a value which another has evicted.
     * @param channel Redis channel that the instances share. By default it is named after spring.application.name.
     * @param secret 32 or more random bytes in Base64, the same on every instance. Shared values are encrypted with it.
     * @param timeout Longest that a call to a shared cache waits for Redis.
     */
    public record Redis(
            boolean enabled,
            @DefaultValue("5s") Duration maxStaleness,
            @Nullable String channel,
            @Nullable Secret secret,
            @DefaultValue("100ms") Duration timeout) {}

    /**
     * The settings under {@code lru.hibernate}.
     *
     * @param enabled Whether to be Hibernate's second-level cache. When not set, only if Hibernate has no other.
     */
    public record Hibernate(@Nullable Boolean enabled) {}
}
