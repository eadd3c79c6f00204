package dev.lru.core.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    public static void relay(Body supplier, CompletableFuture<@Nullable Object> target) {
        try {
            CompletableFuture<?> source = (CompletableFuture<?>) requireNonNull(supplier.run());
            whenDone(target, () -> source.cancel(false));
            whenDone(source, (value, failure) -> complete(target, value, failure));
        } catch (Throwable failure) {
            target.completeExceptionally(failure);
        }
    }

    /** A future of the source's value as the function changes it, whose cancellation reaches the source. */
    public static CompletableFuture<@Nullable Object> map(
            CompletableFuture<?> source, Function<@Nullable Object, @Nullable Object> function) {
        CompletableFuture<@Nullable Object> mapped = source.thenApply(function);
        whenDone(mapped, () -> source.cancel(false));
        return mapped;
    }

    /** Waits for the future, and throws its failure as it is. */
    public static <V extends @Nullable Object> V join(CompletableFuture<V> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            throw Failures.unchecked(requireNonNullElse(wrapper.getCause(), wrapper));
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
