package dev.lru.invalidation;

import dev.lru.freshness.Peers;
import java.util.Arrays;

/**
 * What the other instances must drop from one cache.
 *
 * @param cache the digest of the cache's name
 * @param keys the digests of the keys; none stands for the whole cache
 * @param values none, or for each key the digest of a value whose copies may stay
 */
@SuppressWarnings("ArrayRecordComponent") // Boxing would cost more than sending; evictions are never compared.
record Eviction(long cache, long[] keys, long[] values) {

    static Eviction of(long cache, long... keys) {
        return new Eviction(cache, keys, new long[0]);
    }

    static Eviction clear(long cache) {
        return of(cache);
    }

    boolean isClear() {
        return keys.length == 0;
    }

    boolean hasValues() {
        return values.length > 0;
    }

    Eviction slice(int from, int to) {
        return new Eviction(
                cache, Arrays.copyOfRange(keys, from, to), hasValues() ? Arrays.copyOfRange(values, from, to) : values);
    }

    void applyTo(Replicas replica) {
        if (isClear()) {
            replica.clear(cache);
        }
        for (int i = 0; i < keys.length; i++) {
            replica.evict(cache, keys[i], hasValues() ? values[i] : Peers.NO_DIGEST);
        }
    }
}
