package dev.lru.core.internal;

import dev.lru.core.load.StackRoom;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The callers that wait for one load. */
final class Waiters {

    /**
     * How a load ended. With neither entry nor failure, it says nothing to its waiters.
     *
     * @param current whether the entry could be stored
     * @param stale whether it may be out of date even for those who waited
     */
    record Outcome(
            @Nullable Entry entry,
            boolean current,
            boolean stale,
            @Nullable Throwable failure) {

        static final Outcome NONE = new Outcome(null, false, false, null);
    }

    private final Set<Waiter> waiting = new LinkedHashSet<>();
    private boolean released;
    private @Nullable Runnable whenDeserted;

    /** Only the housekeeper's. */
    private boolean sourceWasDone;

    Waiters(Load load) {
        Housekeeper.repeatUntil(() -> releaseIfOrphaned(load.owner));
    }

    /** Returns whether they are released. A future that overflows the stack of whoever completes it tells nobody. */
    private boolean releaseIfOrphaned(LoadOwner owner) {
        if (isReleased()) {
            return true;
        }
        if (owner.failed || sourceWasDone) {
            owner.failed = true;
            // Waiters may go on to run their own loaders.
            ForkJoinPool.commonPool().execute(() -> release(Outcome.NONE));
        }
        Future<?> source = owner.sharedFuture;
        sourceWasDone = source != null && source.isDone();
        return false;
    }

    synchronized void add(Waiter waiter) {
        waiting.add(waiter);
    }

    synchronized int size() {
        return waiting.size();
    }

    private synchronized boolean isReleased() {
        return released;
    }

    void remove(Waiter waiter) {
        Runnable action;
        synchronized (this) {
            action = waiting.remove(waiter) && waiting.isEmpty() ? whenDeserted : null;
        }
        if (action != null) {
            action.run();
        }
    }

    /** Runs the action when the last waiter leaves, or now if there is none. */
    void whenDeserted(Runnable action) {
        synchronized (this) {
            if (!waiting.isEmpty()) {
                whenDeserted = action;
                return;
            }
        }
        action.run();
    }

    void release(Outcome outcome) {
        // A future forgets a callback that overflows the stack.
        StackRoom.require();
        List<Waiter> all = new ArrayList<>();
        synchronized (this) {
            whenDeserted = null;
            // One by one, since an overflow in a removal may have left the set with a wrong size.
            waiting.forEach(all::add);
        }
        all.forEach(waiter -> waiter.outcome.complete(outcome));
        synchronized (this) {
            waiting.clear();
            released = true;
        }
    }
}
