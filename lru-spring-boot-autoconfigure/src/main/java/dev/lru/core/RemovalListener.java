package dev.lru.core;

import org.jspecify.annotations.Nullable;

/** Hears of each value that leaves the cache, so that it can release what the value holds. */
@FunctionalInterface
public interface RemovalListener<K, V> {

    /**
     * Called exactly once for each removal, outside the lock, on the thread that caused it. For an expiry in the
     * background, or another instance's evict, that is a thread of this cache's own.
     *
     * <p>It may use the cache; removals that it causes are reported after it returns. What it throws is logged. It is
     * not called for a value that was never stored, or that was written over itself.
     */
    void onRemoval(K key, @Nullable V value, RemovalCause cause);
}
