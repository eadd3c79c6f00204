package dev.lru.cache.transaction;

import dev.lru.core.internal.Loads;
import dev.lru.core.internal.Window;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A cache as one caller sees it: directly, or through its transaction's pending changes. A writer is the window of the
 * annotated call that writes; a transaction uses its own instead.
 */
public interface View extends Loads<Object, Object> {

    /** The value or {@link #ABSENT}, counted as a hit or a miss. */
    @Nullable
    Object read(Object key);

    void put(Object key, @Nullable Object value, @Nullable Window writer);

    /** The present value, or {@link #ABSENT} if this one was put. */
    @Nullable
    Object putIfAbsent(Object key, @Nullable Object value);

    void evict(Object key, @Nullable Window writer);

    /** Evicts for every thread at once, and tells whether the caller would have found the key. */
    boolean evictNow(Object key);

    void evictIf(Predicate<Object> keys);

    void clear(@Nullable Window writer);

    /** Clears for every thread at once, and tells whether there was any entry. */
    boolean clearNow();
}
