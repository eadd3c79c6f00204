package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Waiters.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One caller's wait for another's load. It ends with that load's entry, or with null if the caller must look again. */
public final class Waiter {

    final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

    private final Load own;
    private final Wait wait;
    private final Waiters waiters;
    private final Runnable countHit;
    private final long sinceNanos = System.nanoTime();
    private List<Waiter> companions = List.of();

    Waiter(Load own, Load awaited, Waiters waiters, Runnable countHit) {
        this.own = own;
        wait = new Wait(own.parent, awaited, own.isExclusive(), outcome);
        own.source = awaited;
        this.waiters = waiters;
        this.countHit = countHit;
    }

    /** Blocks for at most the caller's longest wait. Throws a shared failure. */
    public @Nullable Entry await() throws Throwable {
        try {
            return wait.enter()
                    ? accept(
                            outcome.get(own.maxWaitNanos - (System.nanoTime() - sinceNanos), TimeUnit.NANOSECONDS),
                            true)
                    : null;
        } catch (TimeoutException tooSlow) {
            if (own.isExclusive()) {
                throw tooSlow;
            }
            return null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            if (own.isExclusive()) {
                throw interrupted;
            }
            return null;
        } finally {
            leave();
        }
    }

    /** Makes {@link #toFuture} wait for the others' loads too. Their callers then look again. */
    public Waiter togetherWith(List<Waiter> others) {
        companions = others;
        return this;
    }

    /** Does not block, and has no limit of its own. Cancelling the future ends the wait. */
    public CompletableFuture<@Nullable Entry> toFuture() {
        CompletableFuture<@Nullable Entry> future = new CompletableFuture<>();
        try {
            if (!wait.enter() || !companions.stream().allMatch(other -> other.wait.enter())) {
                future.complete(null);
            }
        } catch (IllegalStateException cycle) {
            leave();
            throw cycle;
        }
        Futures.whenDone(future, this::leave);
        CompletableFuture<?>[] others =
                companions.stream().map(other -> other.outcome).toArray(CompletableFuture<?>[]::new);
        Futures.whenDone(CompletableFuture.allOf(others).thenCompose(ended -> outcome), (ending, never) -> {
            try {
                if (!future.isDone()) {
                    future.complete(accept(requireNonNull(ending), false));
                }
            } catch (Throwable failure) {
                future.completeExceptionally(failure);
            }
        });
        return future;
    }

    public Duration longestWait() {
        return Duration.ofNanos(own.maxWaitNanos);
    }

    /** Ends the wait, if it has not ended. */
    public void leave() {
        wait.leave();
        waiters.remove(this);
        companions.forEach(Waiter::leave);
    }

    /** A caller that has left would have to run its loader on another thread, which is worse than a stale value. */
    private @Nullable Entry accept(Outcome ending, boolean callerIsHere) throws Throwable {
        boolean usable = own.isExclusive() ? ending.entry() != null || ending.failure() != null : ending.current();
        if (!usable || (ending.stale() && callerIsHere)) {
            return null;
        }
        own.gotStaleEntry = ending.stale();
        countHit.run();
        if (ending.failure() != null) {
            throw ending.failure();
        }
        return ending.entry();
    }
}
