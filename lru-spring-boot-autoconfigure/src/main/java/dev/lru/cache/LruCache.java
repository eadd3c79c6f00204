package dev.lru.cache;

import static dev.lru.core.internal.Entries.ABSENT;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.core.Lru;
import dev.lru.core.internal.Failures;
import dev.lru.core.internal.Invalidation;
import dev.lru.freshness.Call;
import dev.lru.freshness.DirectCalls;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.GuardedCache;
import dev.lru.freshness.Loaders;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.Cache.ValueRetrievalException;
import org.springframework.cache.support.SimpleValueWrapper;

/**
 * Spring's {@code Cache} over an {@link Lru}. Null values are cached.
 *
 * <p>Inside a transaction, an evict or a clear acts at once, and again when the transaction ends. What is loaded is
 * seen by that transaction alone until it commits, and so is what is put into a cache that an annotation names. In any
 * other cache a put acts at once.
 */
public final class LruCache implements Cache {

    private final Lru<Object, Object> lru;
    private final GuardedCache guarded;
    private final DirectCalls calls;

    /** @param lru a cache made by {@link Lru#builder()} */
    public LruCache(String name, Lru<Object, Object> lru) {
        this(name, lru, CacheInternals.newFreshness());
    }

    LruCache(String name, Lru<Object, Object> lru, Freshness freshness) {
        this.lru = lru;
        guarded = freshness.guard(name, lru);
        calls = new DirectCalls(guarded);
    }

    @Override
    public String getName() {
        return guarded.name();
    }

    /** The cache itself, whose keys are the application's own. It sees only what has been committed. */
    @Override
    public Lru<Object, Object> getNativeCache() {
        return lru;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return wrap(calls.get(key));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Object value = calls.get(key);
        if (value == ABSENT || value == null) {
            return null;
        }
        if (type != null && !type.isInstance(value)) {
            throw new IllegalStateException("The value in cache '" + getName() + "' is a "
                    + value.getClass().getName() + ", not the required " + type.getName());
        }
        return (T) value;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        Object value = guarded.hit(key);
        try {
            return (T) (value != ABSENT ? value : Loaders.get(guarded, key, loader::call));
        } catch (Error error) {
            throw error;
        } catch (Throwable failure) {
            throw new ValueRetrievalException(key, loader, failure);
        }
    }

    /**
     * Returns the values of the keys, in the order asked, as {@link Lru#getAll} does. Inside a transaction, each key is
     * loaded as by {@link #get(Object, Callable)}. What the loader throws reaches the caller as it is.
     */
    @SuppressWarnings("unchecked")
    public <K, V> Map<K, V> getAll(
            Iterable<? extends K> keys, Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader) {
        try {
            return (Map<K, V>) Loaders.getAll(guarded, keys, missing -> loader.apply((Set<K>) missing));
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    @Override
    public @Nullable CompletableFuture<?> retrieve(Object key) {
        ValueWrapper value = get(key);
        return value == null ? null : CompletableFuture.completedFuture(value);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        Object value = guarded.hit(key);
        try {
            return (CompletableFuture<T>)
                    (value != ABSENT
                            ? CompletableFuture.completedFuture(value)
                            : Loaders.getAsync(new Call(guarded.freshness()), guarded, key, loader::get));
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    /** A put that follows this thread's miss of the key is not stored if somebody else evicted the key in between. */
    @Override
    public void put(Object key, @Nullable Object value) {
        calls.put(key, value);
    }

    /** It is atomic across threads, in or out of transactions. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return wrap(calls.putIfAbsent(key, value));
    }

    @Override
    public void evict(Object key) {
        evictIfPresent(key);
    }

    @Override
    public boolean evictIfPresent(Object key) {
        return calls.evict(new Invalidation.OfKey(guarded.key(key)));
    }

    /** Evicts every key that matches, and keeps their running loads from being stored. */
    public void evictIf(Predicate<Object> keys) {
        calls.evict(new Invalidation.Matching(keys));
    }

    @Override
    public void clear() {
        invalidate();
    }

    @Override
    public boolean invalidate() {
        return calls.evict(Invalidation.ALL);
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object value) {
        return value == ABSENT ? null : new SimpleValueWrapper(value);
    }
}
