package dev.lru.cache.internal;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.transaction.View;
import dev.lru.core.internal.Futures;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Loading;
import dev.lru.core.internal.SharedResult;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/**
 * A cache as one operation of one {@link Call} uses it.
 *
 * <p>A cancellation can close the call while another thread fills it. Both only end the load, and the engine lets just
 * one of them do so.
 */
public final class Handle extends ViewCache {

    public enum Role {
        FILL,
        PUT,
        EVICT
    }

    final @Nullable Handle previous;
    private final Call call;
    private final Role role;
    private final View view;

    private @Nullable Load<Object> load;
    private @Nullable CompletableFuture<?> awaited;
    private @Nullable Runnable earlyEvict;
    private boolean loaded;
    private @Nullable Object loadedValue;

    Handle(ViewCache cache, Call call, Role role, @Nullable Handle previous) {
        super(cache);
        this.call = call;
        this.role = role;
        this.previous = previous;
        view = direct().within(call.transaction);
    }

    @Override
    protected View view() {
        return view;
    }

    @Override
    @Nullable
    Object read(Object key) {
        // A later lookup is an expression's, through #root.caches, and must not replace the load.
        if (role != Role.FILL || call.hasInvoked()) {
            return view.read(key);
        }
        Object value = view.hit(key);
        if (value == ABSENT) {
            value = begin(key, false);
        }
        return isMiss(value) ? ABSENT : value;
    }

    /** {@link View#begin}, remembering a load of this call's own for the put that follows. */
    @SuppressWarnings("unchecked")
    public @Nullable Object begin(Object key, boolean shared) {
        release();
        Object found = view.begin(key, shared);
        if (!shared && found instanceof Load<?> begun) {
            load = (Load<Object>) begun;
        }
        return found;
    }

    /** Whether {@link #begin} returned something other than a value. */
    public static boolean isMiss(@Nullable Object found) {
        return found instanceof Load || found instanceof SharedResult;
    }

    /** Goes on from a shared {@link #begin} that missed. */
    public @Nullable Object loadOrWait(Object key, @Nullable Object found, Call.Body method) throws Throwable {
        return Loading.resume(view, key, found, shared -> unlessRolledBack(shared, method.run()));
    }

    /** Whether this call ran a blocking load to its end, so that any failure since is the cache's own. */
    public boolean hasLoaded() {
        return loaded;
    }

    /** The result of that load. */
    public @Nullable Object loadedValue() {
        return loadedValue;
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        call.repeatEarlyEvicts();
        if (role == Role.FILL) {
            fill(value);
            return;
        }
        if (call.sawRollback()) {
            evict(key);
            return;
        }
        evictIfCommittedApart(key);
        try {
            view.put(key, value, call.window());
        } catch (RuntimeException refused) {
            // The method has changed the row, so the old value must not stay either.
            evict(key);
            throw refused;
        }
    }

    private void fill(@Nullable Object value) {
        Load<Object> begun = load;
        if (begun != null && !call.sawRollback()) {
            view.fill(begun, value);
            load = null;
        }
    }

    @Override
    public void evict(Object key) {
        evictIfCommittedApart(key);
        view.evict(key, call.window());
    }

    @Override
    public void clear() {
        if (call.transaction != null && call.workedApart()) {
            direct().clear(call.transaction.writerOfLastingEvicts());
        }
        view.clear(call.window());
    }

    /** A change that is already committed cannot wait for the caller's transaction, which may yet roll back. */
    private void evictIfCommittedApart(Object key) {
        if (call.transaction != null && call.workedApart()) {
            direct().evict(key, call.transaction.writerOfLastingEvicts());
        }
    }

    @Override
    public boolean evictIfPresent(Object key) {
        earlyEvict = () -> evict(key);
        call.evictedEarly();
        return view.evictNow(key);
    }

    @Override
    public boolean invalidate() {
        // With no transaction anywhere, a second clear would only wipe what the method loaded to warm the cache.
        earlyEvict = () -> {
            if (call.workedApart()) {
                clear();
            }
        };
        call.evictedEarly();
        return view.clearNow();
    }

    /** Whether this is a {@code @Cacheable} on the other's cache. */
    boolean fills(Handle other) {
        return role == Role.FILL && direct().equals(other.direct());
    }

    void repeatEarlyEvict() {
        if (earlyEvict != null) {
            earlyEvict.run();
        }
    }

    @Override
    <T> @Nullable T load(Load<Object> shared, Callable<T> loader) throws Throwable {
        return unlessRolledBack(shared, unwrapping(loader));
    }

    private <T> @Nullable T unlessRolledBack(Load<Object> shared, @Nullable T value) {
        loaded = true;
        loadedValue = value;
        if (call.sawRollback()) {
            Loading.withhold(view, shared);
        }
        return value;
    }

    /** Spring's wrapper is taken off for the other waiters, and put back for each annotated caller. */
    private static <T> T unwrapping(Callable<T> loader) throws Throwable {
        try {
            return loader.call();
        } catch (ThrowableWrapper wrapper) {
            throw wrapper.getOriginal();
        }
    }

    @Override
    RuntimeException retrievalFailure(Object key, Callable<?> loader, Throwable failure) {
        // Spring shows its error handler every failure but a ValueRetrievalException.
        return loaded && failure instanceof RuntimeException refused
                ? refused
                : new ValueRetrievalException(key, loader, new ThrowableWrapper(failure));
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        CompletableFuture<T> future = retrieveOrLoad(
                key,
                shared -> relay(unwrapping(loader::get), () -> {
                    if (call.sawRollback()) {
                        view.abandon(shared);
                    }
                    return true;
                }));
        awaited = future;
        // Spring would show a cancellation to the error handler, and might then call the method again.
        return relay(future, () -> awaited != null);
    }

    /** A future that gets the source's outcome if the check then passes, and whose cancellation reaches the source. */
    private static <T> CompletableFuture<T> relay(CompletableFuture<T> source, BooleanSupplier check) {
        CompletableFuture<T> target = new CompletableFuture<>();
        Futures.whenDone(target, () -> source.cancel(false));
        Futures.whenDone(source, (value, failure) -> {
            if (check.getAsBoolean()) {
                Futures.complete(target, value, failure);
            }
        });
        return target;
    }

    @Nullable
    Object standIn(Throwable failure) {
        Load<Object> failed = load;
        load = null;
        return failed == null ? ABSENT : view.standIn(failed, failure);
    }

    void release() {
        Load<Object> unfinished = load;
        if (unfinished != null) {
            load = null;
            view.abandon(unfinished);
        }
        CompletableFuture<?> unwanted = awaited;
        if (unwanted != null) {
            awaited = null;
            unwanted.cancel(false);
        }
    }
}
