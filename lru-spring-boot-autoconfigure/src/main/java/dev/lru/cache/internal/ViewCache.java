package dev.lru.cache.internal;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.transaction.DirectView;
import dev.lru.cache.transaction.Transaction;
import dev.lru.cache.transaction.Transactions;
import dev.lru.cache.transaction.View;
import dev.lru.core.Lru;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Loading;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;

/** Spring's {@code Cache} in terms of a {@link View}. */
public abstract class ViewCache implements Cache {

    private final String name;
    private final DirectView direct;
    private final Engine<Object, Object> engine;

    protected ViewCache(String name, DirectView direct) {
        this.name = name;
        this.direct = direct;
        engine = direct.engine();
    }

    ViewCache(ViewCache original) {
        this(original.name, original.direct);
    }

    /** The cache as the caller's transaction, if it has one, sees it. */
    protected abstract View view();

    protected final DirectView direct() {
        return direct;
    }

    /** The value or {@code ABSENT}, counted as a hit or a miss. */
    @Nullable
    Object read(Object key) {
        Transaction transaction = Transactions.currentWithChanges();
        return transaction == null
                ? engine.read(key)
                : direct.within(transaction).read(key);
    }

    /** Runs the loader of a blocking load. */
    <T> @Nullable T load(Load<Object> load, Callable<T> loader) throws Throwable {
        return loader.call();
    }

    @Override
    public final String getName() {
        return name;
    }

    /** The cache itself, whose keys are the application's own. It sees only what has been committed. */
    @Override
    public final Lru<Object, Object> getNativeCache() {
        return engine;
    }

    @Override
    public final @Nullable ValueWrapper get(Object key) {
        return wrap(read(key));
    }

    @Override
    @SuppressWarnings("unchecked")
    public final <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Object value = read(key);
        if (value == ABSENT || value == null) {
            return null;
        }
        if (type != null && !type.isInstance(value)) {
            throw new IllegalStateException("The value in cache '" + name + "' is a "
                    + value.getClass().getName() + ", not the required " + type.getName());
        }
        return (T) value;
    }

    @Override
    @SuppressWarnings("unchecked")
    public final <T> @Nullable T get(Object key, Callable<T> loader) {
        View view = view();
        Object value = view.hit(key);
        try {
            return (T) (value != ABSENT ? value : Loading.get(view, key, load -> load(load, loader)));
        } catch (Throwable failure) {
            throw retrievalFailure(key, loader, failure);
        }
    }

    RuntimeException retrievalFailure(Object key, Callable<?> loader, Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return new ValueRetrievalException(key, loader, failure);
    }

    @Override
    public final @Nullable CompletableFuture<?> retrieve(Object key) {
        ValueWrapper value = get(key);
        return value == null ? null : CompletableFuture.completedFuture(value);
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        return retrieveOrLoad(key, load -> loader.get());
    }

    @SuppressWarnings("unchecked")
    final <T> CompletableFuture<T> retrieveOrLoad(Object key, Loading.Loader<Object, CompletableFuture<T>> loader) {
        View view = view();
        Object value = view.hit(key);
        return (CompletableFuture<T>)
                (value != ABSENT
                        ? CompletableFuture.completedFuture(value)
                        : Loading.getAsync(view, key, load -> (CompletableFuture<Object>) loader.load(load)));
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        view().put(key, value, null);
    }

    @Override
    public final @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return wrap(view().putIfAbsent(key, value));
    }

    @Override
    public void evict(Object key) {
        view().evict(key, null);
    }

    @Override
    public boolean evictIfPresent(Object key) {
        return view().evictNow(key);
    }

    @Override
    public void clear() {
        view().clear(null);
    }

    @Override
    public boolean invalidate() {
        return view().clearNow();
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object value) {
        return value == ABSENT ? null : new SimpleValueWrapper(value);
    }
}
