package dev.lru.core.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An edge from the loads that need a result to the load that gives it. A cycle of these would never complete. */
final class Wait {

    private final @Nullable Load needing;
    private final Load awaited;
    private final boolean unlimited;
    private final Future<?> outcome;

    Wait(@Nullable Load needing, Load awaited, boolean unlimited, Future<?> outcome) {
        this.needing = needing;
        this.awaited = awaited;
        this.unlimited = unlimited;
        this.outcome = outcome;
    }

    /**
     * Returns false if the awaited load needs the waiting one, or throws if the wait has no limit either. Each wait adds
     * its edge before it looks, so the last one to close a cycle sees it.
     */
    boolean enter() {
        Set<Load> blocked = new HashSet<>();
        for (Load load = needing; load != null; load = load.parent) {
            blocked.add(load);
            edgesOf(load).add(this);
        }
        if (blocked.isEmpty() || outcome.isDone() || !leadsToAnyOf(blocked)) {
            return true;
        }
        leave();
        if (unlimited) {
            throw new IllegalStateException("A cache load needs its own result, directly or through other loads,"
                    + " and would wait for ever. Break the cycle between the loaders.");
        }
        return false;
    }

    void leave() {
        for (Load load = needing; load != null; load = load.parent) {
            edgesOf(load).remove(this);
        }
    }

    private boolean leadsToAnyOf(Set<Load> blocked) {
        Set<Load> seen = new HashSet<>();
        Deque<Load> next = new ArrayDeque<>();
        for (Load load = awaited; load != null; load = next.poll()) {
            if (blocked.contains(load)) {
                return true;
            }
            Set<Wait> edges = load.waits;
            if (edges != null && seen.add(load)) {
                for (Wait edge : edges) {
                    // A wait with a limit ends by itself, so it is no reason to fail.
                    if (!edge.outcome.isDone() && (edge.unlimited || !unlimited)) {
                        next.add(edge.awaited);
                    }
                }
            }
        }
        return false;
    }

    private static Set<Wait> edgesOf(Load load) {
        synchronized (load) {
            Set<Wait> edges = load.waits;
            if (edges == null) {
                edges = ConcurrentHashMap.newKeySet();
                load.waits = edges;
            }
            return edges;
        }
    }
}
