package dev.lru.parity;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Work on a thread of its own. */
final class Background<T> {

    static final Duration PATIENCE = Duration.ofSeconds(10);

    private final CompletableFuture<T> result;

    private Background(Supplier<T> work) {
        result = CompletableFuture.supplyAsync(work, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }

    static <T> Background<T> start(Supplier<T> work) {
        return new Background<>(work);
    }

    /** Runs the work to its end on another thread. */
    static void run(Runnable work) {
        start(() -> {
                    work.run();
                    return null;
                })
                .result();
    }

    T result() {
        return resultOf(result);
    }

    static <T> T resultOf(Future<T> future) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException stillRunning) {
            throw new AssertionError("The other thread is still waiting", stillRunning);
        } catch (InterruptedException | ExecutionException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
