package dev.lru.freshness;

import dev.lru.core.load.Body;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the methods of Spring's {@code Cache} mean, when the application or a decorator calls them. */
public interface DirectCalls {

    /** The value or {@code ABSENT}. */
    @Nullable
    Object get(Object key);

    /** Like {@link #get}, but never blocks. */
    default CompletableFuture<@Nullable Object> retrieve(Object key) {
        return CompletableFuture.completedFuture(get(key));
    }

    /**
     * Gets the value with one load for each key. Throws what the loader threw.
     *
     * @param future whether the loader returns a future, and so does this
     */
    @Nullable
    Object load(Object key, Body loader, boolean future) throws Throwable;

    /** The loader is called with the keys that are missing. Returns a map. */
    @Nullable
    Object loadAll(Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable;

    void put(Object key, @Nullable Object value);

    /** Returns the present value, or {@code ABSENT} if this one was put. */
    @Nullable
    Object putIfAbsent(Object key, @Nullable Object value);

    /** Evicts a key, or all for null. Returns whether the caller would have found any of the entries. */
    boolean evict(@Nullable Object key);

    void evictIf(Predicate<Object> keys);
}
