package dev.lru.core.internal;

import dev.lru.core.Lifetime;
import java.lang.reflect.Array;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cache's rules of time. The grace is how long past its expiry a value may stand in for a failing load. */
public record Lifetimes<K, V>(
        long afterWriteNanos,
        long afterAccessNanos,
        long emptyNanos,
        @Nullable Lifetime<? super K, ? super V> perEntry,
        long refreshNanos,
        long graceNanos) {

    public static final long NEVER = Long.MAX_VALUE;

    /** Adds two times that are not negative, stopping at {@link #NEVER}. */
    public static long plus(long time, long duration) {
        long sum = time + duration;
        return sum < 0 ? NEVER : sum;
    }

    public boolean expires() {
        return afterWriteNanos != NEVER || countsIdleTime() || differByEntry();
    }

    /** The share of the refresh age by which an entry may come due early. */
    static final double REFRESH_SPREAD = 0.2;

    long earliestRefreshNanos() {
        return refreshNanos == NEVER ? NEVER : refreshNanos - (long) (REFRESH_SPREAD * refreshNanos);
    }

    boolean countsIdleTime() {
        return afterAccessNanos != NEVER;
    }

    boolean usesTime() {
        return expires() || refreshNanos != NEVER;
    }

    private boolean differByEntry() {
        return emptyNanos != afterWriteNanos || perEntry != null;
    }

    boolean allowsStandIns() {
        return graceNanos > 0 || refreshNanos != NEVER;
    }

    long afterWriteNanos(K key, @Nullable V value) {
        long nanos = emptyNanos != afterWriteNanos && isEmpty(value) ? emptyNanos : afterWriteNanos;
        Duration own;
        try {
            own = perEntry == null ? null : perEntry.of(key, value);
        } catch (RuntimeException failure) {
            throw new IllegalStateException("The lifetime function failed, so the value was not stored", failure);
        }
        return own == null ? nanos : Math.min(nanos, Math.max(0, TimeUnit.NANOSECONDS.convert(own)));
    }

    private static boolean isEmpty(@Nullable Object value) {
        if (value == null) {
            return true;
        }
        if (value instanceof Collection<?> collection) {
            return collection.isEmpty();
        }
        if (value instanceof Map<?, ?> map) {
            return map.isEmpty();
        }
        if (value instanceof Optional<?> optional) {
            return optional.isEmpty();
        }
        // Spring Data's pages and slices are both. Other iterables, such as a JSON number, need not be containers.
        if (value instanceof Iterable<?> page && value instanceof Supplier) {
            return !page.iterator().hasNext();
        }
        return value.getClass().isArray() && Array.getLength(value) == 0;
    }
}
