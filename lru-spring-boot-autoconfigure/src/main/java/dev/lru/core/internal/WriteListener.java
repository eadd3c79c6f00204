package dev.lru.core.internal;

/**
 * Hears of the writes that make other instances' copies stale. It runs outside the lock, after the write. Fills,
 * evictions, expiry and remote removals are not reported.
 */
public interface WriteListener {

    /** A key was put or removed. The digest is 0 if the key has no stable form. */
    void written(long digest);

    /** The cache was cleared, or keys were removed by a predicate. */
    void cleared();
}
