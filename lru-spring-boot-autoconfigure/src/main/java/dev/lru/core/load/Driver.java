package dev.lru.core.load;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.LoadOwner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes one call from its lookups to its result: for one key or many, annotated or direct. The method runs on the
 * caller's thread and outside every lock. The call ends before its caller hears the outcome.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A call's result is an Object, even if it is a future.
public class Driver extends LoadOwner {

    private final boolean sharesFuture;

    /**
     * @param sharesFuture the method returns a future, and other callers wait for that future without blocking. It is
     *     cancelled only when all of them have cancelled.
     */
    public Driver(boolean sharesFuture) {
        this.sharesFuture = sharesFuture;
    }

    public final boolean sharesFuture() {
        return sharesFuture;
    }

    /** Returns what the caller gets. Throws what the method threw, here or for a caller that this one waited for. */
    public final @Nullable Object drive(Work work, Body method) throws Throwable {
        return drive(work, method, false);
    }

    /** Like {@link #drive(Work, Body)}, but goes on with work that has been waiting if {@code resuming}. */
    public final @Nullable Object drive(Work work, Body method, boolean resuming) throws Throwable {
        try {
            Object step = resuming ? work.resume(true) : work.lookUp(true);
            while (true) {
                if (step instanceof Pending pending) {
                    if (pending.isRoundTrip() ? !blocksForRoundTrips() : sharesFuture || !pending.mayBlock()) {
                        return resumeAfter(pending, work, method);
                    }
                    pending.await();
                    step = work.resume(true);
                    continue;
                }
                boolean cached = step != ABSENT;
                if (!cached) {
                    try {
                        step = run(method);
                    } catch (Throwable failure) {
                        step = fail(work, failure);
                        if (step == ABSENT) {
                            throw failure;
                        }
                        if (isFinal(step)) {
                            return answer(step);
                        }
                        continue;
                    }
                }
                Object later = completeLater(work, step, cached);
                if (later != null) {
                    return later;
                }
                step = complete(work, step);
                if (isFinal(step)) {
                    return cached ? answer(step) : step;
                }
            }
        } catch (Throwable failure) {
            failed = true;
            end();
            throw failure;
        }
    }

    /** Whether the caller's thread waits for a round trip, so that the method still runs on that thread. */
    protected boolean blocksForRoundTrips() {
        return !sharesFuture;
    }

    /** Every load passes here between its miss and its method. */
    protected @Nullable Object run(Body method) throws Throwable {
        return runAsCurrent(method);
    }

    /** A cached value in the form that the method returns. */
    protected @Nullable Object answer(@Nullable Object value) {
        return sharesFuture ? CompletableFuture.completedFuture(value) : value;
    }

    /** Returns null to complete the work now, or else the future or publisher that will complete it. */
    protected @Nullable Object completeLater(Work work, @Nullable Object result, boolean cached) {
        return cached || !sharesFuture
                ? null
                : follow(work, (CompletableFuture<?>)
                        requireNonNull(result, "The loader returned null instead of a future"));
    }

    /** Completes the work, and ends the call unless the work has more to load or to wait for. */
    public @Nullable Object complete(Work work, @Nullable Object result) throws Throwable {
        Object step = work.complete(result);
        if (isFinal(step)) {
            end();
        }
        return step;
    }

    /** Ends the call after its method's failure. Returns the old value that stands in, or {@code ABSENT}. */
    public @Nullable Object fail(Work work, Throwable failure) throws Throwable {
        Object step = work.standIn(failure);
        if (!(step instanceof Pending)) {
            end();
        }
        return step;
    }

    /** Releases whatever the call still holds. It may be called more than once. */
    public void end() {
        abandonLoads();
    }

    private static boolean isFinal(@Nullable Object step) {
        return step != ABSENT && !(step instanceof Pending);
    }

    /** Returns at once, with what stands for the call's result. */
    protected Object resumeAfter(Pending pending, Work work, Body method) {
        CompletableFuture<?> answered = pending.toFuture();
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Futures.whenDone(future, () -> answered.cancel(false));
        Futures.whenDone(answered, (unused, failure) -> {
            if (failure != null) {
                end();
                future.completeExceptionally(failure);
            } else if (!future.isDone()) {
                Futures.relay(() -> drive(work, method, true), future);
            }
        });
        return future;
    }

    /** Each caller gets a future of its own, so that one caller's cancel spares the others. */
    protected final CompletableFuture<?> follow(Work work, CompletableFuture<?> source) {
        if (sharesFuture) {
            sharedFuture = source;
        } else if (!source.isDone()) {
            // A waiter would have to block for the future, or to run its own method later and on another thread.
            stopSharing();
        }
        CompletableFuture<@Nullable Object> future = source.newIncompleteFuture();
        Futures.whenDone(source, (value, failure) -> {
            try {
                Object outcome = failure == null ? complete(work, value) : fail(work, failure);
                Futures.complete(future, outcome, outcome == ABSENT ? failure : null);
            } catch (Throwable thrown) {
                failed = true;
                try {
                    end();
                } finally {
                    future.completeExceptionally(thrown);
                }
            }
        });
        Futures.whenDone(future, () -> {
            if (!sharesFuture) {
                abandonLoads();
            } else if (!source.isDone()) {
                whenDeserted(() -> source.cancel(false));
            }
        });
        return future;
    }
}
