package dev.lru.freshness;

import org.jspecify.annotations.Nullable;

/**
 * The other instances of the application, as one manager's caches see them. A digest is the same on every instance.
 * Writes are reported after they took effect, outside every lock and before any removal listener runs. Fills, evictions
 * for room, expiry and what a {@link Replica} was told are not reported.
 */
public interface Peers {

    /** The digest of something that has no stable form. */
    long NO_DIGEST = 0;

    /** The digest of a key, a tag or a cache's name. Equal keys have equal digests. */
    long digest(Object key);

    /** A digest that two values share only if they are the same. It may run the application's code. */
    long digestOfValue(@Nullable Object value);

    /**
     * A key was put or evicted.
     *
     * @param value the digest of a value whose copies may stay, or {@link #NO_DIGEST}
     */
    void written(long cache, long key, long value);

    /** A cache was cleared, or keys were evicted by a predicate. */
    void cleared(long cache);

    void tagEvicted(long tag);

    /** Runs before every lookup. If this instance may have missed a write for too long, it first clears the caches. */
    void beforeLookup();
}
