package dev.lru.invalidation;

import dev.lru.core.Lru;
import dev.lru.freshness.guard.Replica;
import dev.lru.invalidation.Eviction.Reach;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The digests of the values that this instance last put after a miss. Without them, two instances that cache a row by
 * hand would evict each other's equal copies for ever. A forgotten digest costs one miss.
 */
final class LoadedValues {

    private static final int CAPACITY = 1 << 16;

    /** A weak reference cannot tell null from a collected value. */
    private static final Object NULL = new Object();

    /** @param generation stands for one cache between two clears */
    private record Address(Object generation, long key) {}

    private record Copy(long digest, WeakReference<Object> value) {}

    private final Map<Long, Object> generations = new ConcurrentHashMap<>();
    private final Lru<Address, Copy> copies =
            Lru.<Address, Copy>builder().capacity(CAPACITY).build();

    void remember(long cache, long key, @Nullable Object value, long digest) {
        Address address = new Address(generations.computeIfAbsent(cache, unused -> new Object()), key);
        copies.put(address, new Copy(digest, new WeakReference<>(value == null ? NULL : value)));
    }

    /** Whether the replica's copy has that digest. Fills are not reported, so the copy's identity is checked too. */
    boolean isHeldBy(Replica replica, long cache, long key, long digest) {
        Object generation = generations.get(cache);
        Copy copy = generation == null ? null : copies.get(new Address(generation, key));
        Object value =
                copy == null || copy.digest() != digest ? null : copy.value().get();
        return value != null && replica.holds(cache, key, value == NULL ? null : value);
    }

    /** After a write, the remembered object may be cached again, though the application has changed it in place. */
    void forget(Reach reach, long cache, long key) {
        Object generation = generations.get(cache);
        if (reach == Reach.CACHE || reach == Reach.UNNAMED_KEYS) {
            generations.remove(cache);
        } else if (generation != null) {
            copies.remove(new Address(generation, key));
        }
    }

    void forgetAll() {
        generations.clear();
    }
}
