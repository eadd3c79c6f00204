package dev.lru.core.internal;

import static dev.lru.core.internal.Loads.ABSENT;
import static dev.lru.core.internal.SharedResult.RETRY;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.SharedResult.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Runs one load for each key, outside every lock, and hands its outcome to everybody who waits. */
public final class Loading {

    private static final int MOST_CAUSES = 16;

    /** Computes a value. It is given its load, so that it can {@link #withhold} the result. */
    @FunctionalInterface
    public interface Loader<K, V> {
        @Nullable
        V load(Load<K> load) throws Throwable;
    }

    private Loading() {}

    /** Keeps a running load's result from the cache and from those who wait, who then load for themselves. */
    public static <K> void withhold(Loads<K, ?> loads, Load<K> load) {
        loads.abandon(load);
        publish(load, RETRY);
    }

    /** Loads or waits, after {@link Loads#hit} found nothing. Throws what the loader threw. */
    public static <K, V> @Nullable V get(Loads<K, V> loads, K key, Loader<K, V> loader) throws Throwable {
        return resume(loads, key, loads.begin(key, true), loader);
    }

    /** Like {@link #get}, given what {@link Loads#begin} returned. */
    @SuppressWarnings("unchecked")
    public static <K, V> @Nullable V resume(Loads<K, V> loads, K key, @Nullable Object found, Loader<K, V> loader)
            throws Throwable {
        Object outcome = found;
        while (outcome instanceof SharedResult running) {
            outcome = await(running);
            if (outcome == RETRY) {
                outcome = loads.begin(key, true);
            }
        }
        if (outcome instanceof Load<?> own) {
            outcome = run(loads, (Load<K>) own, loader);
        }
        if (outcome instanceof Failure failure) {
            throw failure.cause();
        }
        return (V) outcome;
    }

    private static <K, V> @Nullable Object run(Loads<K, V> loads, Load<K> load, Loader<K, V> loader) {
        V value;
        try {
            value = inside(load, loader);
        } catch (Throwable failure) {
            if (Thread.currentThread().isInterrupted() || stemsFromInterrupt(failure)) {
                withhold(loads, load);
                return new Failure(failure);
            }
            return publish(load, end(loads, load, null, failure));
        }
        Object outcome = end(loads, load, value, null);
        // The value is good even if storing it failed, which only this caller needs to hear.
        publish(load, value);
        return outcome;
    }

    private static <K, V> @Nullable V inside(Load<K> load, Loader<K, V> loader) throws Throwable {
        SharedResult outer = SharedResult.enter(load.result());
        try {
            load.result().neededBy(outer);
            return loader.load(load);
        } finally {
            SharedResult.enter(outer);
        }
    }

    private static @Nullable Object await(SharedResult running) throws InterruptedException, ExecutionException {
        running.join();
        try {
            return running.outcome.get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw interrupted;
        } finally {
            running.leave();
        }
    }

    /** Like {@link #get}, with a future for each caller. What the loader itself throws is thrown to its caller. */
    @SuppressWarnings("unchecked")
    public static <K, V> CompletableFuture<V> getAsync(
            Loads<K, V> loads, K key, Loader<K, CompletableFuture<V>> loader) {
        Object found = loads.begin(key, true);
        SharedResult result;
        if (found instanceof Load<?> own) {
            result = own.result();
            start(loads, (Load<K>) own, loader);
        } else if (found instanceof SharedResult running) {
            running.join();
            result = running;
        } else {
            return CompletableFuture.completedFuture((V) found);
        }
        CompletableFuture<V> future = new CompletableFuture<>();
        Futures.whenDone(future, result::leave);
        Futures.whenDone(result.outcome, (outcome, never) -> {
            if (outcome instanceof Failure failure) {
                future.completeExceptionally(failure.cause());
            } else if (outcome != RETRY) {
                future.complete((V) outcome);
            } else if (!future.isDone()) {
                Futures.relay(() -> getAsync(loads, key, loader), future);
            }
        });
        return future;
    }

    private static <K, V> void start(Loads<K, V> loads, Load<K> load, Loader<K, CompletableFuture<V>> loader) {
        CompletableFuture<V> source;
        try {
            source = requireNonNull(inside(load, loader), "The loader returned null instead of a future");
        } catch (Throwable failure) {
            if (publish(load, end(loads, load, null, failure)) instanceof Failure) {
                throw Loading.<RuntimeException>rethrow(failure);
            }
            return;
        }
        load.result().whenDeserted(() -> {
            if (!source.isDone()) {
                withhold(loads, load);
                source.cancel(false);
            }
        });
        Futures.whenDone(source, (value, failure) -> publish(load, end(loads, load, value, failure)));
    }

    /** The load ends before anybody hears of it, so that a retry from a failure callback loads again. */
    private static <K, V> @Nullable Object end(
            Loads<K, V> loads, Load<K> load, @Nullable V value, @Nullable Throwable failure) {
        Object outcome = value;
        try {
            if (failure == null) {
                loads.fill(load, value);
            } else {
                Object old = loads.standIn(load, failure);
                outcome = old == ABSENT ? new Failure(failure) : old;
            }
        } catch (Throwable storing) {
            loads.abandon(load);
            outcome = new Failure(storing);
        }
        return outcome;
    }

    private static @Nullable Object publish(Load<?> load, @Nullable Object outcome) {
        load.result().outcome.complete(outcome);
        return outcome;
    }

    private static boolean stemsFromInterrupt(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
            if (cause instanceof InterruptedException) {
                return true;
            }
            cause = cause.getCause();
        }
        return false;
    }

    /** An annotated method may declare a checked exception that Spring's {@code Cache} does not. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
        throw (T) failure;
    }

    /** Lets a failure through a method that declares no checked exception. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime ? runtime : new CompletionException(failure);
    }
}
