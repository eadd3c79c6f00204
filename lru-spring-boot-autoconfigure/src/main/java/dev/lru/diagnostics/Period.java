package dev.lru.diagnostics;

import dev.lru.core.LruStats;

/** What the samples of one stretch of traffic say about other bounds. */
final class Period {

    private final LruStats totalsAtStart;
    private final int startTick;
    private final double[] missesSavedFrom = new double[Curve.SCALES.size()];
    private long sampledHits;
    private long hitsInHalf;
    private double shareInHalf;
    private int coarsestSample = 1;

    /** @param shareInHalf what to assume of the hits until one of them is sampled */
    Period(LruStats totalsAtStart, int startTick, double shareInHalf) {
        this.shareInHalf = shareInHalf;
        this.totalsAtStart = totalsAtStart;
        this.startTick = startTick;
    }

    LruStats totalsAtStart() {
        return totalsAtStart;
    }

    int startTick() {
        return startTick;
    }

    void addHits(int count, boolean fitsInHalf) {
        sampledHits += count;
        hitsInHalf += fitsInHalf ? count : 0;
        shareInHalf = (double) hitsInHalf / sampledHits;
    }

    Period next(LruStats totals, int tick) {
        return new Period(totals, tick, shareInHalf);
    }

    /** Counts a sample of {@code count} misses, of which that share would have hit at this point and all larger ones. */
    void addSavedMisses(int point, int count, double share) {
        missesSavedFrom[point] += count * share;
        coarsestSample = Math.max(coarsestSample, count);
    }

    /** The most misses that one sample stood for. */
    int coarsestSample() {
        return coarsestSample;
    }

    /** The hits that a point of the curve would have had, where the cache had {@code totalsAtEnd}. */
    double hitsAt(int point, LruStats totalsAtEnd) {
        double hits = (double) (totalsAtEnd.hits() - totalsAtStart.hits());
        if (point == Curve.HALF) {
            hits *= shareInHalf;
        }
        for (int smaller = 0; smaller <= point; smaller++) {
            hits += missesSavedFrom[smaller];
        }
        return hits;
    }
}
