package dev.lru.core.internal;

import dev.lru.core.LruClock;
import dev.lru.core.RemovalListener;
import dev.lru.core.Weigher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a cache is built from. The weigher is null without a weight bound, and the lifetimes without any time. */
public record Settings<K, V>(
        int capacity,
        long maxWeight,
        @Nullable Weigher<? super K, ? super V> weigher,
        @Nullable Lifetimes<K, V> lifetimes,
        LruClock clock,
        List<RemovalListener<? super K, ? super V>> listeners) {

    public static final long NO_MAX_WEIGHT = Long.MAX_VALUE;

    public static void checkBound(String name, long bound) {
        if (bound < 0) {
            throw new IllegalArgumentException(name + " cannot be negative, but is " + bound);
        }
    }

    /** The entry's weight, which is 1 without a weight bound. */
    public long weigh(K key, @Nullable V value) {
        if (weigher == null) {
            return 1;
        }
        long weight;
        try {
            weight = weigher.weigh(key, value);
        } catch (RuntimeException failure) {
            throw new IllegalStateException("The weigher failed, so the value was not stored", failure);
        }
        if (weight < 0) {
            throw new IllegalArgumentException(
                    "The weigher returned the negative weight " + weight + ", so the value was not stored");
        }
        return weight;
    }

    /** How long the entry lives after its write, or {@link Lifetimes#NEVER}. */
    public long lifetimeNanos(K key, @Nullable V value) {
        return lifetimes == null ? Lifetimes.NEVER : lifetimes.afterWriteNanos(key, value);
    }
}
