package dev.lru.invalidation;

import dev.lru.core.Lru;
import dev.lru.freshness.Peers;
import dev.lru.freshness.Replica;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The digests of the values that this instance last put after a miss. Without them, two instances that cache a row by
 * hand would evict each other's equal copies for ever. A forgotten digest costs one miss.
 */
final class LoadedValues {

    static final int CAPACITY = 1 << 16;

    /** A weak reference cannot tell null from a collected value. */
    private static final Object NULL = new Object();

    /** @param generation stands for one cache between two clears */
    private record Address(Object generation, long key) {}

    private record Loaded(long digest, WeakReference<Object> value) {}

    private final Map<Long, Object> generations = new ConcurrentHashMap<>();
    private final Lru<Address, Loaded> values =
            Lru.<Address, Loaded>builder().capacity(CAPACITY).build();

    void remember(long cache, long key, @Nullable Object value, long digest) {
        Address address = new Address(generations.computeIfAbsent(cache, unused -> new Object()), key);
        values.put(address, new Loaded(digest, new WeakReference<>(value == null ? NULL : value)));
    }

    /** Whether the replica's copy has that digest. Fills are not reported, so the copy's identity is checked too. */
    boolean isHeldBy(Replica replica, long cache, long key, long digest) {
        Object generation = digest == Peers.NO_DIGEST ? null : generations.get(cache);
        Loaded loaded = generation == null ? null : values.get(new Address(generation, key));
        Object value = loaded == null || loaded.digest() != digest
                ? null
                : loaded.value().get();
        return value != null && replica.holds(cache, key, value == NULL ? null : value);
    }

    /** A write may mean that the application has changed the remembered object in place. */
    void forget(long cache, long key) {
        Object generation = generations.get(cache);
        if (generation != null) {
            values.remove(new Address(generation, key));
        }
    }

    void forget(long cache) {
        generations.remove(cache);
    }

    void forgetAll() {
        generations.clear();
    }
}
