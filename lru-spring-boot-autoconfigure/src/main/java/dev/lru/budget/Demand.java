package dev.lru.budget;

import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.LoadTotals;
import dev.lru.diagnostics.CacheDiagnostics;
import dev.lru.diagnostics.ReuseListener;

/**
 * What one cache's recent traffic would gain from each size. A lookup is filed under the bytes that it needed to hit,
 * which do not depend on the cache's present size. So a new share does not change the evidence that led to it.
 */
final class Demand implements ReuseListener {

    static final int BYTES = 2 * Sizes.COUNT * Double.BYTES + 256;

    final Sizes sizes;

    private final Inspection cache;
    private final CacheDiagnostics diagnostics;

    /** Guarded by the cache's lock. All the rest belongs to the thread that rebalances. */
    private final double[] running = new double[Sizes.COUNT];

    private final double[] hitsFrom = new double[Sizes.COUNT];
    private double lookups;
    private double loads;
    private double loadNanos;
    private long countedLookups;
    private LoadTotals countedLoads = new LoadTotals(0, 0);

    Demand(Inspection cache, CacheDiagnostics diagnostics, Sizes sizes) {
        this.cache = cache;
        this.diagnostics = diagnostics;
        this.sizes = sizes;
        diagnostics.followReuse(this);
    }

    @Override
    public void reused(double bytesNeeded, double count) {
        int rung = sizes.rungFor(bytesNeeded);
        if (rung < Sizes.COUNT) {
            running[rung] += count;
        }
    }

    long lookupsInRound() {
        return cache.read(Demand::lookupsOf) - countedLookups;
    }

    /** Adds the running round to the earlier ones, of which the share {@code kept} still counts. */
    void endRound(double kept) {
        diagnostics.fadeSamples(kept);
        cache.read(state -> {
            for (int rung = 0; rung < Sizes.COUNT; rung++) {
                hitsFrom[rung] = kept * hitsFrom[rung] + running[rung];
                running[rung] = 0;
            }
            lookups = kept * lookups + (double) (lookupsOf(state) - countedLookups);
            countedLookups = lookupsOf(state);
            LoadTotals inRound = state.loadTotals().minus(countedLoads);
            // A cache that no longer misses keeps the load time that it had.
            if (inRound.count() > 0) {
                loads = kept * loads + (double) inRound.count();
                loadNanos = kept * loadNanos + (double) inRound.nanos();
                countedLoads = state.loadTotals();
            }
            return state;
        });
    }

    double lookups() {
        return lookups;
    }

    /** For each size, the lookups that it would have hit. */
    double[] hits() {
        double[] hits = hitsFrom.clone();
        for (int rung = 1; rung < Sizes.COUNT; rung++) {
            hits[rung] += hits[rung - 1];
        }
        if (!cache.keepRecent().isAll()) {
            bridgeSteps(hits);
        }
        return hits;
    }

    /** A learned order keeps part of a loop that does not fit, so it gains on the way to each step of an exact one. */
    private void bridgeSteps(double[] hits) {
        int[] corners = new int[Sizes.COUNT];
        int count = 0;
        for (int rung = 0; rung < Sizes.COUNT; rung++) {
            while (count > 1
                    && slope(hits, corners[count - 2], corners[count - 1]) <= slope(hits, corners[count - 1], rung)) {
                count--;
            }
            corners[count++] = rung;
        }
        for (int corner = 1; corner < count; corner++) {
            int from = corners[corner - 1];
            double slope = slope(hits, from, corners[corner]);
            for (int rung = from + 1; rung < corners[corner]; rung++) {
                hits[rung] = hits[from] + slope * (double) (sizes.bytes(rung) - sizes.bytes(from));
            }
        }
    }

    private double slope(double[] hits, int from, int to) {
        return (hits[to] - hits[from]) / (double) Math.max(1, sizes.bytes(to) - sizes.bytes(from));
    }

    /** False for a cache that is filled only by puts. */
    boolean isTimed() {
        return loads > 0;
    }

    double nanosPerLoad() {
        return Math.max(1, loadNanos / loads);
    }

    private static long lookupsOf(CacheState state) {
        return state.totals().hits() + state.totals().misses();
    }
}
