package dev.lru.core;

import org.jspecify.annotations.Nullable;

/** Says what an entry counts against the weight bound. */
@FunctionalInterface
public interface Weigher<K, V> {

    /**
     * Returns the weight, zero or more. Runs once for each write, on the writing thread and outside the lock. A
     * negative weight or an exception fails that write.
     */
    long weigh(K key, @Nullable V value);
}
