package dev.lru.core;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache that evicts exactly the least recently used key.
 *
 * <p>It is thread-safe and linearizable, eviction order included. Keys are never null. A value may be null, and is
 * then cached like any other. An operation whose key throws from {@code hashCode} or {@code equals} has no effect on
 * the entries.
 *
 * <p>An {@code Lru} knows nothing of transactions: every write takes effect at once.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface Lru<K, V> extends AutoCloseable {

    /** Starts a cache of 10,000 entries that never expire. */
    static <K, V> LruBuilder<K, V> builder() {
        return new LruBuilder<>();
    }

    /** Returns the key's value and makes the key the newest. A miss returns null and leaves the order as it was. */
    @Nullable
    V get(K key);

    /**
     * Returns the key's value, loading and storing it on a miss.
     *
     * <p>One caller for each key runs its loader, on its own thread and outside every lock, and the others wait for
     * that result. The loader may use this cache. Its exception reaches every waiting caller and is not cached. If
     * the key is written or removed meanwhile, the result is returned but not stored.
     *
     * @throws IllegalStateException if the load would wait for itself, directly or through other threads
     * @throws java.util.concurrent.CompletionException if this thread is interrupted while it waits, or if it waited
     *     for a load that failed with a checked exception
     */
    @Nullable
    V get(K key, Function<? super K, ? extends @Nullable V> loader);

    /**
     * Like {@link #get(Object, Function)}, without blocking. Each caller gets a future of its own. The loader's
     * future is cancelled only when all of them are.
     */
    CompletableFuture<V> getAsync(K key, Function<? super K, ? extends CompletableFuture<V>> loader);

    /**
     * Returns the values of the keys, in the order asked. The loader is called once with the keys that are missing, and
     * not at all if none is. A key that its map lacks is cached as null, and a null is left out of the result.
     *
     * <p>Each key keeps the rules of {@link #get(Object, Function)}. A key that another caller is loading is waited for,
     * after this caller's own load; the loader is called again only if that caller gives up.
     */
    Map<K, V> getAll(
            Iterable<? extends K> keys, Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader);

    /** Stores the value and makes the key the newest, evicting the oldest keys as far as the bounds require. */
    void put(K key, @Nullable V value);

    /** Removes the key, and tells whether it was present. */
    boolean remove(K key);

    /**
     * Removes every key that matches, and tells how many there were. The predicate runs on this thread, outside the
     * lock, over the keys that are held or being loaded when the call starts.
     */
    int removeIf(Predicate<? super K> keys);

    /** Removes every key. */
    void clear();

    /** Returns the key's value, or null. Changes neither order nor counts. */
    @Nullable
    V peek(K key);

    /** The number of entries. An expired entry counts only while it is kept to stand in for a failing load. */
    int size();

    /** A snapshot of the keys, least recently used first. Without {@code keepRecent}, that is the eviction order. */
    List<K> oldestFirst();

    /** The total weight of the entries. Without a weight bound, each weighs 1. */
    long weight();

    /** The most entries held, or {@link Integer#MAX_VALUE} if weight or {@code lru.memory} alone bounds this cache. */
    int capacity();

    /** The most weight held, or {@link Long#MAX_VALUE} if there is no weight bound. */
    long maxWeight();

    /**
     * Changes the capacity. Shrinking keeps the newest entries. A cache that shared the application's memory budget has
     * a bound of its own from then on, and leaves the budget.
     *
     * @throws IllegalArgumentException if it is negative
     */
    void resize(int capacity);

    /**
     * Changes the weight bound. Shrinking keeps the newest entries.
     *
     * @throws IllegalArgumentException if it is negative
     * @throws IllegalStateException if this cache was built without one, and so has not weighed its entries
     */
    void resizeWeight(long maxWeight);

    /** The exact counts since this cache was built, or since {@link #resetStats()}. */
    LruStats stats();

    /** Sets the counts to zero. */
    void resetStats();

    /**
     * Stops releasing expired entries in the background. The cache stays usable. One that is dropped without this
     * call is still garbage collected.
     */
    @Override
    void close();
}
