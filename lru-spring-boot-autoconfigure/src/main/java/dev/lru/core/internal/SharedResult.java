package dev.lru.core.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a load that several callers wait for. It also knows which other loads its loader asked for, in any
 * cache: a cycle among those would never complete.
 */
public final class SharedResult {

    /** The outcome of a load that says nothing to its waiters, such as an interrupted one: they start again. */
    static final Object RETRY = new Object();

    private static final ThreadLocal<@Nullable SharedResult> CURRENT = new ThreadLocal<>();

    /** Completes normally, with a value, a {@link Failure} or {@link #RETRY}. */
    final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();

    /** Starts with the caller that runs the load. */
    private final AtomicInteger callers = new AtomicInteger(1);

    private volatile @Nullable Set<SharedResult> needed;
    private volatile @Nullable Runnable whenDeserted;

    record Failure(Throwable cause) {}

    SharedResult() {}

    /** The load whose loader this thread is in, if any. */
    public static @Nullable SharedResult current() {
        return CURRENT.get();
    }

    /** Says that this thread now works for the given load, or for none. Returns what to restore afterwards. */
    public static @Nullable SharedResult enter(@Nullable SharedResult load) {
        SharedResult outer = CURRENT.get();
        CURRENT.set(load);
        return outer;
    }

    /** Notes that the given load, if any, needs this one. */
    void neededBy(@Nullable SharedResult other) {
        if (other != null) {
            Set<SharedResult> edges = other.edges();
            edges.add(this);
            Futures.whenDone(outcome, () -> edges.remove(this));
        }
    }

    private synchronized Set<SharedResult> edges() {
        Set<SharedResult> edges = needed;
        if (edges == null) {
            edges = ConcurrentHashMap.newKeySet();
            needed = edges;
        }
        return edges;
    }

    /** Each joiner adds its edge before it looks, so the last one to close a cycle sees it. */
    void join() {
        SharedResult joiner = current();
        neededBy(joiner);
        if (joiner != null && leadsTo(joiner)) {
            joiner.edges().remove(this);
            throw new IllegalStateException("A cache load needs its own result, directly or through other loads,"
                    + " and would wait for ever. Break the cycle between the loaders.");
        }
        callers.incrementAndGet();
    }

    private boolean leadsTo(SharedResult target) {
        Set<SharedResult> seen = new HashSet<>();
        Deque<SharedResult> next = new ArrayDeque<>();
        for (SharedResult load = this; load != null; load = next.poll()) {
            if (load.outcome.isDone() || !seen.add(load)) {
                continue;
            }
            if (load == target) {
                return true;
            }
            Set<SharedResult> edges = load.needed;
            if (edges != null) {
                next.addAll(edges);
            }
        }
        return false;
    }

    void whenDeserted(Runnable action) {
        whenDeserted = action;
    }

    void leave() {
        Runnable action = callers.decrementAndGet() == 0 ? whenDeserted : null;
        if (action != null) {
            action.run();
        }
    }
}
