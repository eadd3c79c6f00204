package dev.lru.freshness;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Runs parts of a test on other threads. */
public final class Work {

    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final SimpleAsyncTaskExecutor THREADS = new SimpleAsyncTaskExecutor();

    static {
        THREADS.setDaemon(true);
    }

    private Work() {}

    public static <T> CompletableFuture<T> start(Callable<T> work) {
        return THREADS.submitCompletable(work);
    }

    /** Runs the work to its end on another thread, and so outside the caller's transaction. */
    public static <T> T elsewhere(Callable<T> work) throws Exception {
        return result(start(work));
    }

    /** Throws the future's own failure. */
    public static <T> T result(Future<T> future) throws Exception {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw (Exception) failure.getCause();
        }
    }

    public static void pass(CyclicBarrier barrier) throws Exception {
        barrier.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    public static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** For a callback that may throw no checked exception. */
    public static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }
}
