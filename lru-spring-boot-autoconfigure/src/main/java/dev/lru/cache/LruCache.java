package dev.lru.cache;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.codec.ValueCopier;
import dev.lru.core.Lru;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.load.Failures;
import dev.lru.freshness.CacheView;
import dev.lru.freshness.Copier;
import dev.lru.freshness.Freshness;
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
 * <p>A cache that no annotation names is a plain store, in which each call acts at once. In any other cache, what a
 * transaction loads or puts is seen by that transaction alone until it commits, and its evicts act at once and again
 * when it ends.
 */
public final class LruCache implements Cache {

    static {
        CacheInternals.openCaches(cache -> cache.self == cache);
    }

    private final Lru<Object, Object> lru;
    private final CacheView view;

    /** A test's spy is a copy, in which this still is the original. */
    private final LruCache self = this;

    /** @param lru a cache made by {@link Lru#builder()} */
    public LruCache(String name, Lru<Object, Object> lru) {
        this(name, lru, CacheInternals.newFreshness());
    }

    LruCache(String name, Lru<Object, Object> lru, Freshness freshness) {
        this.lru = lru;
        Copier copier = Inspection.of(lru).features().copy() ? ValueCopier.of(name) : null;
        view = freshness.add(name, lru);
        view.copyWith(copier);
    }

    @Override
    public String getName() {
        return view.name();
    }

    /** The cache itself, whose keys are the application's own. It sees only what has been committed, and copies nothing. */
    @Override
    public Lru<Object, Object> getNativeCache() {
        return lru;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return wrap(view.directCalls().get(key));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Object value = view.directCalls().get(key);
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

        try {
            return (T) view.directCalls().load(key, loader::call, false);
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
            return (Map<K, V>) requireNonNull(
                    view.directCalls().loadAll(keys, missing -> loader.apply((Set<K>) missing)));
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    @Override
    public @Nullable CompletableFuture<?> retrieve(Object key) {
        CompletableFuture<@Nullable ValueWrapper> found =
                view.directCalls().retrieve(key).thenApply(LruCache::wrap);
        return found.isDone() && !found.isCompletedExceptionally() && found.join() == null ? null : found;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {

        try {
            return (CompletableFuture<T>) requireNonNull(view.directCalls().load(key, loader::get, true));
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    /** Except in a plain store, a put that follows this thread's miss of the key is not stored if somebody else evicted the key in between. */
    @Override
    public void put(Object key, @Nullable Object value) {
        view.directCalls().put(key, value);
    }

    /** It is atomic across threads, in or out of transactions. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return wrap(view.directCalls().putIfAbsent(key, value));
    }

    @Override
    public void evict(Object key) {
        evictIfPresent(key);
    }

    @Override
    public boolean evictIfPresent(Object key) {
        return view.directCalls().evict(requireNonNull(key, "A cache key cannot be null"));
    }

    /** Evicts every key that matches, and keeps their running loads from being stored. */
    public void evictIf(Predicate<Object> keys) {
        view.directCalls().evictIf(keys);
    }

    @Override
    public void clear() {
        invalidate();
    }

    @Override
    public boolean invalidate() {
        return view.directCalls().evict(null);
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object value) {
        return value == ABSENT ? null : new SimpleValueWrapper(value);
    }
}
