package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * The steps of a load, as one caller sees the cache: the engine itself, or a transaction's view of it. Values and
 * signals come back as one {@code Object}, so that a hit allocates nothing.
 */
public interface Loads<K, V> {

    /** Stands for no value, since null is one. */
    Object ABSENT = new Object();

    /** The value, counted as a hit, or {@link #ABSENT}, counted as nothing. Follow that with {@link #begin}. */
    @Nullable
    Object hit(K key);

    /**
     * Looks again and counts the lookup. Returns the value; or a {@link Load}, which the caller must run and then fill
     * or abandon; or, if {@code shared}, the {@link SharedResult} of a load that is already running.
     */
    @Nullable
    Object begin(K key, boolean shared);

    /** Ends a load and stores its value, unless a write has beaten it. */
    void fill(Load<K> load, @Nullable V value);

    /** Ends a load without a value, if it has not ended. Returns whether it was running and unbeaten. */
    boolean abandon(Load<K> load);

    /** Ends a failed load. Returns the old value that stands in for it, or {@link #ABSENT}. */
    @Nullable
    Object standIn(Load<K> load, Throwable failure);
}
