package dev.lru.freshness;

/** One manager's caches, as the link to the {@link Peers} sees them. No method runs the application's code. */
public interface Replica {

    /** Evicts a key, unless the copy here is known to have that digest, which may be {@link Peers#NO_DIGEST}. */
    void evict(long cache, long key, long unlessValue);

    void clear(long cache);

    void evictTag(long tag);

    void clearAll();
}
