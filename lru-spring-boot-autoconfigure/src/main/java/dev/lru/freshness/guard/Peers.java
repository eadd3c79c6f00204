package dev.lru.freshness.guard;

import dev.lru.freshness.ledger.Moments;
import org.jspecify.annotations.Nullable;

/**
 * The other instances of the application, as one manager's caches see them. A digest is the same on every instance.
 *
 * <p>Writes are reported after they took effect, outside every lock and before any removal listener runs. The other
 * instances apply them in the order of the reports. Fills, evictions for room, expiry and what a {@link Replica} was
 * told are not reported.
 */
public interface Peers {

    /** The digest of something that has no stable form. */
    long NO_DIGEST = 0;

    /** The digest of a key, a tag or a cache's name. Equal keys have equal digests. */
    long digest(Object key);

    /** A key was put or evicted. For {@link #NO_DIGEST}, the other instances {@link Replica#distrust} the cache. */
    void written(long cache, long key);

    /**
     * A key was put after the caller's own miss, so other instances may keep a copy that is the same. This serializes
     * the value, which may run the application's code, so call it on the caller's thread.
     *
     * @param value the very object that the cache holds
     */
    void loaded(long cache, long key, @Nullable Object value);

    /** A predicate cannot travel, so the other instances {@link Replica#distrust} the cache. */
    void evictedByPredicate(long cache);

    /** The application cleared a cache. */
    void cleared(long cache);

    /** A label that belongs to no cache was evicted, such as a tag's. */
    void labelEvicted(long label);

    /** Whether values are shared with the other instances, so that {@link #beforeWrite} must hear of each write. */
    default boolean sharesValues() {
        return false;
    }

    /**
     * Hears of a write before it takes effect, perhaps under a lock. No later fetch gets an older value that rests on the
     * label. One report of the write must follow.
     */
    default void beforeWrite(long label) {}

    /**
     * A moment before each write that the other instances have not been told of, or {@link Moments#NEVER}. Until they are
     * told, they may share new values that they computed from their old copies.
     */
    default long unannouncedSince() {
        return Moments.NEVER;
    }

    /** Runs before every lookup. If this instance may have missed a write for too long, it first clears the caches. */
    void beforeLookup();
}
