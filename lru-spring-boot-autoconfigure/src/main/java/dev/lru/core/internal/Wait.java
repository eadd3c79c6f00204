package dev.lru.core.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** An edge from the owners that need a result to the owner that gives it. A cycle of these would never complete. */
final class Wait {

    private final @Nullable LoadOwner needing;
    private final LoadOwner awaited;
    private final boolean unlimited;
    private final Future<?> outcome;

    Wait(@Nullable LoadOwner needing, LoadOwner awaited, boolean unlimited, Future<?> outcome) {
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
        Set<LoadOwner> blocked = new HashSet<>();
        for (LoadOwner owner = needing; owner != null; owner = owner.parent) {
            blocked.add(owner);
            edgesOf(owner).add(this);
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
        for (LoadOwner owner = needing; owner != null; owner = owner.parent) {
            edgesOf(owner).remove(this);
        }
    }

    private boolean leadsToAnyOf(Set<LoadOwner> blocked) {
        Set<LoadOwner> seen = new HashSet<>();
        Deque<LoadOwner> next = new ArrayDeque<>();
        for (LoadOwner owner = awaited; owner != null; owner = next.poll()) {
            if (blocked.contains(owner)) {
                return true;
            }
            Set<Wait> edges = owner.waits;
            if (edges != null && seen.add(owner)) {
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

    private static Set<Wait> edgesOf(LoadOwner owner) {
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
