package dev.lru.invalidation;

import dev.lru.invalidation.Connector.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Connects within a time limit. A server that accepts and then says nothing holds the client's own attempt for the
 * whole command time-out, a minute by default, so attempts run on other threads and may overlap.
 */
final class Dialer {

    static final Duration TIMEOUT = Duration.ofSeconds(3);

    private static final int MAX_ATTEMPTS = 32;

    private final Connector connector;
    private final LinkThreads threads;
    private final Semaphore attempts = new Semaphore(MAX_ATTEMPTS);
    private volatile CompletableFuture<Connection> wanted = new CompletableFuture<>();

    Dialer(Connector connector, LinkThreads threads) {
        this.connector = connector;
        this.threads = threads;
    }

    /** Starts an attempt and returns the first outcome, which may be that of an earlier, slower attempt. */
    Connection dial() throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<Connection> outcome = new CompletableFuture<>();
        wanted = outcome;
        if (attempts.tryAcquire()) {
            threads.start("connector", this::attempt);
        }
        try {
            return outcome.get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException | TimeoutException gaveUp) {
            if (!outcome.cancel(false) && !outcome.isCompletedExceptionally()) {
                outcome.get().close();
            }
            throw gaveUp;
        }
    }

    private void attempt() {
        try {
            Connection connection = connector.connect();
            if (!wanted.complete(connection)) {
                connection.close();
            }
        } catch (RuntimeException failure) {
            wanted.completeExceptionally(failure);
        } finally {
            attempts.release();
        }
    }
}
