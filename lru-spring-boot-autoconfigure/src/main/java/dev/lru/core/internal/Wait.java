package dev.lru.core.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An edge from the loads that need a result to the load that gives it. A cycle of these would never complete. The loads of
 * one owner end together, so they count as one.
 */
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
        Set<Load.Owner> blocked = new HashSet<>();
        for (Load load = needing; load != null; load = load.parent) {
            blocked.add(load.owner);
            edgesOf(load.owner).add(this);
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
            edgesOf(load.owner).remove(this);
        }
    }

    private boolean leadsToAnyOf(Set<Load.Owner> blocked) {
        Set<Load.Owner> seen = new HashSet<>();
        Deque<Load.Owner> next = new ArrayDeque<>();
        for (Load.Owner owner = awaited.owner; owner != null; owner = next.poll()) {
            if (blocked.contains(owner)) {
                return true;
            }
            Set<Wait> edges = owner.waits;
            if (edges != null && seen.add(owner)) {
                for (Wait edge : edges) {
                    // A wait with a limit ends by itself, so it is no reason to fail.
                    if (!edge.outcome.isDone() && (edge.unlimited || !unlimited)) {
                        next.add(edge.awaited.owner);
                    }
                }
            }
        }
        return false;
    }

    private static Set<Wait> edgesOf(Load.Owner owner) {
        synchronized (owner) {
            Set<Wait> edges = owner.waits;
            if (edges == null) {
                edges = ConcurrentHashMap.newKeySet();
                owner.waits = edges;
            }
            return edges;
        }
    }
}
