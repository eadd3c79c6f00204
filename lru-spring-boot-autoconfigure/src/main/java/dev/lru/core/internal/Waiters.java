package dev.lru.core.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** The callers that wait for one load. */
final class Waiters {

    /**
     * How a load ended. With neither entry nor failure, it says nothing to its waiters.
     *
     * @param current whether the entry could be stored
     */
    record Outcome(
            @Nullable Entry entry,
            boolean current,
            @Nullable Throwable failure) {

        static final Outcome NONE = new Outcome(null, false, null);
    }

    private final Set<Waiter> waiting = new LinkedHashSet<>();
    private boolean released;
    private @Nullable Runnable whenDeserted;

    Waiters(Load load) {
        Housekeeper.repeatUntil(() -> {
            if (load.owner.failed && !isReleased()) {
                // Waiters may go on to run their own loaders.
                ForkJoinPool.commonPool().execute(() -> release(Outcome.NONE));
            }
            return isReleased();
        });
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
        List<Waiter> all;
        synchronized (this) {
            whenDeserted = null;
            all = List.copyOf(waiting);
        }
        all.forEach(waiter -> waiter.outcome.complete(outcome));
        synchronized (this) {
            waiting.clear();
            released = true;
        }
    }
}
