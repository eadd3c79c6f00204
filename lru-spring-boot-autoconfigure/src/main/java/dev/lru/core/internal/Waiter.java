package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Waiters.Outcome;
import dev.lru.core.load.Futures;
import dev.lru.core.load.Pending;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One caller's wait for another's load. */
final class Waiter extends Pending {

    final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    final LoadOwner awaited;

    /** Whether the shared entry may be out of date. */
    volatile boolean stale;

    private final Load own;
    private final Wait wait;
    private final Waiters waiters;
    private final Runnable countHit;
    private final long sinceNanos = System.nanoTime();
    private volatile @Nullable Entry shared;

    Waiter(Load own, LoadOwner awaited, Waiters waiters, Runnable countHit) {
        this.own = own;
        this.awaited = awaited;
        this.waiters = waiters;
        this.countHit = countHit;
        wait = new Wait(own.owner.parent, awaited, own.isExclusive(), outcome);
    }

    @Override
    public void await() throws Throwable {
        try {
            if (wait.enter()) {
                accept(outcome.get(own.maxWaitNanos - (System.nanoTime() - sinceNanos), TimeUnit.NANOSECONDS), true);
            }
        } catch (TimeoutException | InterruptedException gaveUp) {
            if (gaveUp instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            if (own.isExclusive()) {
                throw gaveUp;
            }
        } finally {
            Entry unused = leave();
        }
    }

    @Override
    public CompletableFuture<?> toFuture() {
        CompletableFuture<@Nullable Void> future = new CompletableFuture<>();
        if (!wait.enter()) {
            future.complete(null);
        }
        Futures.whenDone(future, this::leave);
        Futures.whenDone(outcome, (ending, never) -> {
            try {
                if (!future.isDone()) {
                    accept(requireNonNull(ending), false);
                    future.complete(null);
                }
            } catch (Throwable failure) {
                future.completeExceptionally(failure);
            }
        });
        return future;
    }

    @Override
    public Duration longestWait() {
        return Duration.ofNanos(own.maxWaitNanos);
    }

    /** Ends the wait, if it has not ended. Returns the other load's entry, or null if the caller must look again. */
    @Nullable
    Entry leave() {
        wait.leave();
        waiters.remove(this);
        return shared;
    }

    /** A caller that has left would have to run its loader on another thread, which is worse than a stale value. */
    private void accept(Outcome ending, boolean callerIsHere) throws Throwable {
        Entry entry = ending.entry();
        boolean usable = own.isExclusive() ? entry != null || ending.failure() != null : ending.current();
        if (!usable || (ending.stale() && callerIsHere) || (entry != null && !own.purpose.accepts(entry))) {
            return;
        }
        countHit.run();
        if (ending.failure() != null) {
            throw ending.failure();
        }
        stale = ending.stale();
        shared = entry;
    }
}
