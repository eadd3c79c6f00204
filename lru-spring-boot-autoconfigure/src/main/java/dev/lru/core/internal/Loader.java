package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gets one key's value with one load at a time, on the caller's thread and outside every lock. */
public abstract class Loader {

    /** The application's code. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object run() throws Throwable;
    }

    protected final Load load;

    protected Loader(Load load) {
        this.load = load;
    }

    /** Returns the value, or for {@link #getAsync} a future of it. */
    protected abstract @Nullable Object compute() throws Throwable;

    /** Writes the value, which ends the load. */
    protected abstract void store(@Nullable Object value);

    /** The value of an entry that answers in place of this caller's own load. */
    protected @Nullable Object use(Entry entry) {
        return entry.value();
    }

    /** Runs before the caller hears the outcome, whatever that is. */
    protected void ending() {}

    /** Throws what the loader threw, here or for the caller that this one waited for. */
    public final @Nullable Object get() throws Throwable {
        try {
            Entry found = load.beginOrWait();
            if (found != null) {
                return use(found);
            }
            Object value;
            try {
                value = load.run(this::compute);
            } catch (Throwable failure) {
                return standIn(failure);
            }
            return finish(value);
        } catch (Throwable failure) {
            load.owner.failed = true;
            throw failure;
        } finally {
            ending();
        }
    }

    /** Each caller gets a future of its own. The loader's future is cancelled only when all of them are. */
    public final CompletableFuture<@Nullable Object> getAsync() throws Throwable {
        try {
            Object found = load.begin(true);
            if (found instanceof Entry entry) {
                return answered(use(entry));
            }
            return found instanceof Waiter waiter ? follow(waiter) : start();
        } catch (Throwable failure) {
            load.owner.failed = true;
            ending();
            throw failure;
        }
    }

    private CompletableFuture<@Nullable Object> answered(@Nullable Object value) {
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        answer(future, value, null);
        return future;
    }

    private void answer(
            CompletableFuture<@Nullable Object> future, @Nullable Object value, @Nullable Throwable failure) {
        ending();
        Futures.complete(future, value, failure);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The relay takes the future.
    private CompletableFuture<@Nullable Object> follow(Waiter waiter) {
        CompletableFuture<@Nullable Entry> shared = waiter.toFuture();
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Futures.whenDone(future, () -> shared.cancel(false));
        Futures.whenDone(shared, (entry, failure) -> {
            if (failure != null || entry != null) {
                answer(future, entry == null ? null : use(entry), failure);
            } else if (!future.isDone()) {
                Futures.relay(this::getAsync, future);
            }
        });
        return future;
    }

    private CompletableFuture<@Nullable Object> start() throws Throwable {
        CompletableFuture<?> source;
        try {
            source = (CompletableFuture<?>)
                    requireNonNull(load.run(this::compute), "The loader returned null instead of a future");
        } catch (Throwable failure) {
            return answered(standIn(failure));
        }
        load.owner.source = source;
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Futures.whenDone(source, (value, failure) -> {
            try {
                answer(future, failure == null ? finish(value) : standIn(failure), null);
            } catch (Throwable thrown) {
                load.owner.failed = true;
                answer(future, null, thrown);
            }
        });
        Futures.whenDone(future, () -> {
            if (!source.isDone()) {
                load.whenDeserted(() -> source.cancel(false));
            }
        });
        return future;
    }

    private @Nullable Object finish(@Nullable Object value) {
        try {
            store(value);
        } finally {
            load.abandon();
        }
        return value;
    }

    private @Nullable Object standIn(Throwable failure) throws Throwable {
        Entry old = load.fail(failure);
        if (old == null) {
            throw failure;
        }
        return use(old);
    }
}
