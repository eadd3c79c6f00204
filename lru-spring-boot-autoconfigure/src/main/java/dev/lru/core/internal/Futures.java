package dev.lru.core.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins futures in the ways that loads need. */
public final class Futures {

    private Futures() {}

    /** Runs the action on any outcome. It gets the failure itself, not the wrapper that a later stage adds. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static <V> void whenDone(CompletableFuture<V> future, BiConsumer<@Nullable V, @Nullable Throwable> action) {
        future.handle((value, failure) -> {
            boolean wrapped = failure instanceof CompletionException && failure.getCause() != null;
            action.accept(value, wrapped ? failure.getCause() : failure);
            return null;
        });
    }

    public static void whenDone(CompletableFuture<?> future, Runnable action) {
        whenDone(future, (value, failure) -> action.run());
    }

    /** Passes the source's outcome to the target, and the target's cancellation to the source. */
    static <V> void relay(Supplier<CompletableFuture<V>> supplier, CompletableFuture<V> target) {
        try {
            CompletableFuture<V> source = supplier.get();
            whenDone(target, () -> source.cancel(false));
            whenDone(source, (value, failure) -> complete(target, value, failure));
        } catch (Throwable failure) {
            target.completeExceptionally(failure);
        }
    }

    public static <V> void complete(CompletableFuture<V> future, @Nullable V value, @Nullable Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(failure);
        }
    }
}
