package dev.lru.autoconfigure;

import dev.lru.core.LruBuilder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The settings of one cache. A component is null where nothing is set, or where {@code none} drops a default.
 *
 * @param capacity Most entries. 10,000 unless max-weight or lru.memory is set, which then bounds the cache alone.
 * @param maxWeight Most bytes that the entries may retain, such as 16MB.
 * @param expireAfterWrite Lifetime of an entry from its last write. Needs a unit, as in 5m.
 * @param expireAfterAccess Lifetime of an entry from its last read or write. Needs a unit, as in 5m.
 * @param expireNullsAfter Lifetime of a cached null or empty result. Needs a unit, as in 30s.
 * @param refreshAfterWrite Age at which one caller reloads an entry while the others get the old value.
 * @param staleIfError How long past expiry the old value is returned when a load fails.
 * @param transactional True holds direct puts until the commit. False makes every put and load act at once. When not
 *     set, true for a cache that an annotation names.
 * @param maxLoadWait Longest that a plain Cacheable call waits for another caller's load. 2s when not set; 0s never
 *     waits.
 * @param keepRecent The newest share of entries, such as 10%, or their number, that is kept in exact order. The rest is
 *     kept by the load time that it saves. 100% when not set.
 * @param verify Share of hits, such as 1%, that also run the method to check the cached value. 0% when not set.
 * @param autoEvict Whether an entry goes when the application writes the rows that it was read from.
 * @param shared Whether values are kept in Redis too, for all instances. Needs lru.redis.enabled and lru.redis.secret.
 * @param copy Whether each caller gets its own copy of a value.
 */
public record CacheSettings(
        @Nullable Integer capacity,
        @Nullable DataSize maxWeight,
        @Nullable Duration expireAfterWrite,
        @Nullable Duration expireAfterAccess,
        @Nullable Duration expireNullsAfter,
        @Nullable Duration refreshAfterWrite,
        @Nullable Duration staleIfError,
        @Nullable Boolean transactional,
        @Nullable Duration maxLoadWait,
        @Nullable ShareOrAmount keepRecent,
        @Nullable Percentage verify,
        @Nullable Boolean autoEvict,
        @Nullable Boolean shared,
        @Nullable Boolean copy) {

    void applyTo(LruBuilder<Object, Object> builder) {
        Optional.ofNullable(capacity).ifPresent(builder::capacity);
        Optional.ofNullable(maxWeight).map(DataSize::toBytes).ifPresent(builder::maxWeight);
        Optional.ofNullable(expireAfterWrite).ifPresent(builder::expireAfterWrite);
        Optional.ofNullable(expireAfterAccess).ifPresent(builder::expireAfterAccess);
        Optional.ofNullable(expireNullsAfter).ifPresent(builder::expireNullsAfter);
        Optional.ofNullable(refreshAfterWrite).ifPresent(builder::refreshAfterWrite);
        Optional.ofNullable(staleIfError).ifPresent(builder::staleIfError);
        Optional.ofNullable(transactional).ifPresent(builder::transactional);
        Optional.ofNullable(maxLoadWait).ifPresent(builder::maxLoadWait);
        Optional.ofNullable(keepRecent).map(ShareOrAmount::share).ifPresent(builder::keepRecentShare);
        Optional.ofNullable(keepRecent)
                .map(ShareOrAmount::amount)
                .map(Math::toIntExact)
                .ifPresent(builder::keepRecent);
        Optional.ofNullable(verify).map(Percentage::share).ifPresent(builder::verify);
        Optional.ofNullable(autoEvict).ifPresent(builder::autoEvict);
        Optional.ofNullable(shared).ifPresent(builder::shared);
        Optional.ofNullable(copy).ifPresent(builder::copy);
        if (staleIfError != null && expireAfterWrite == null && expireAfterAccess == null && expireNullsAfter == null) {
            // Inherited for other caches' sake, or meant for a lifetime that code gives: either way no contradiction.
            builder.lifetime((key, value) -> null);
        }
    }
}
