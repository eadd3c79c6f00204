package dev.lru.metrics;

import dev.lru.core.inspect.Inspection;

/** Values each hit at the mean load time when it is first counted, so that the total never falls. */
final class TimeSaved {

    private final Inspection cache;

    // Guarded by the cache's lock.
    private long countedHits;
    private double nanos;

    TimeSaved(Inspection cache) {
        this.cache = cache;
    }

    double seconds() {
        return cache.read(state -> {
            long hits = state.totals().hits();
            nanos += (double) (hits - countedHits) * state.loadTotals().meanNanos();
            countedHits = hits;
            return nanos / 1e9;
        });
    }
}
