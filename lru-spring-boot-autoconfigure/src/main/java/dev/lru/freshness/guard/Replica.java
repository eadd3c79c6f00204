package dev.lru.freshness.guard;

import org.jspecify.annotations.Nullable;

/** One manager's caches, as the link to the {@link Peers} sees them. No method runs the application's code. */
public interface Replica {

    void evict(long cache, long key);

    /**
     * Whether just one entry has that key digest, and its value is that very object. Changes neither order nor counts.
     * False is always safe.
     */
    boolean holds(long cache, long key, @Nullable Object value);

    /** The application cleared the cache on another instance. */
    void clear(long cache);

    /** Another instance wrote keys that it could not name. Clears the cache, unless it is a plain store. */
    void distrust(long cache);

    void evictLabel(long label);

    /** Any write may have been missed. Clears every cache but the plain stores. */
    void clearAll();
}
