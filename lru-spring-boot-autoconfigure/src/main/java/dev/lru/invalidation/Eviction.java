package dev.lru.invalidation;

/**
 * What the other instances must drop from one cache.
 *
 * @param cache the digest of the cache's name
 * @param keys the digests of the keys; none stands for the whole cache
 */
@SuppressWarnings("ArrayRecordComponent") // Boxing would cost more than sending; evictions are never compared.
record Eviction(long cache, long[] keys) {

    static Eviction clear(long cache) {
        return new Eviction(cache, new long[0]);
    }

    boolean isClear() {
        return keys.length == 0;
    }
}
