package dev.lru.autoconfigure;

import dev.lru.core.LruBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The settings of one cache. Public so that IDEs can complete names under {@code lru.caches}.
 *
 * @param capacity Most entries. 10,000 unless max-weight is set, which then bounds the cache alone.
 * @param maxWeight Most bytes that keys and values may retain, such as 16MB.
 * @param expireAfterWrite Lifetime of an entry from its last write.
 * @param expireAfterAccess Lifetime of an entry from its last read or write.
 * @param expireNullsAfter Lifetime of a cached null or empty result.
 * @param refreshAfterWrite Age at which one caller reloads an entry while the others get the old value.
 * @param staleIfError How long past expiry the old value stands in for a failing load.
 */
public record CacheSettings(
        @Nullable Integer capacity,
        @Nullable DataSize maxWeight,
        @Nullable Duration expireAfterWrite,
        @Nullable Duration expireAfterAccess,
        @Nullable Duration expireNullsAfter,
        @Nullable Duration refreshAfterWrite,
        @Nullable Duration staleIfError) {

    static CacheSettings of(Map<Setting, SettingValue> values) {
        return new CacheSettings(
                read(values, Setting.CAPACITY, Integer.class),
                read(values, Setting.MAX_WEIGHT, DataSize.class),
                read(values, Setting.EXPIRE_AFTER_WRITE, Duration.class),
                read(values, Setting.EXPIRE_AFTER_ACCESS, Duration.class),
                read(values, Setting.EXPIRE_NULLS_AFTER, Duration.class),
                read(values, Setting.REFRESH_AFTER_WRITE, Duration.class),
                read(values, Setting.STALE_IF_ERROR, Duration.class));
    }

    void applyTo(LruBuilder<Object, Object> builder) {
        Optional.ofNullable(capacity).ifPresent(builder::capacity);
        Optional.ofNullable(maxWeight).map(DataSize::toBytes).ifPresent(builder::maxWeight);
        Optional.ofNullable(expireAfterWrite).ifPresent(builder::expireAfterWrite);
        Optional.ofNullable(expireAfterAccess).ifPresent(builder::expireAfterAccess);
        Optional.ofNullable(expireNullsAfter).ifPresent(builder::expireNullsAfter);
        Optional.ofNullable(refreshAfterWrite).ifPresent(builder::refreshAfterWrite);
        Optional.ofNullable(staleIfError).ifPresent(builder::staleIfError);
        if (staleIfError != null && expireAfterWrite == null && expireAfterAccess == null && expireNullsAfter == null) {
            // Inherited for other caches' sake, or meant for a customizer's lifetime: either way no contradiction.
            builder.lifetime((key, value) -> null);
        }
    }

    private static <T> @Nullable T read(Map<Setting, SettingValue> values, Setting setting, Class<T> type) {
        SettingValue value = values.get(setting);
        return value == null ? null : type.cast(setting.read(value));
    }
}
