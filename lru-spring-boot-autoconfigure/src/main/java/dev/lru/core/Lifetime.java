package dev.lru.core;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gives an entry a lifetime of its own, as for a token that carries its expiry. */
@FunctionalInterface
public interface Lifetime<K, V> {

    /**
     * Returns how long the entry may live from now, or null to leave that to the cache's settings, which also cap
     * it. Zero or less means that it has already expired. Runs on the writing thread, outside the lock.
     */
    @Nullable
    Duration of(K key, @Nullable V value);
}
