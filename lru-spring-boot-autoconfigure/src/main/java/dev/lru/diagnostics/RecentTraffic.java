package dev.lru.diagnostics;

import dev.lru.core.LruStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The traffic that the curve describes: the running period and the one before it, so that old traffic fades out. When
 * the hit rate jumps, as after a scan or a cold start, the earlier lookups go at once. A fall in the hit rate is only
 * averaged in: advice that followed a running scan would be to shrink the cache.
 */
final class RecentTraffic {

    private static final int FEWEST_SAMPLES = 30;
    private static final int FEWEST_LOOKUPS_IN_PERIOD = 1000;

    private static final int SHORTEST_STRETCH = 300;
    private static final int LOOKUPS_PER_ENTRY_IN_STRETCH = 4;
    private static final double JUMP = 0.15;

    private Period current;
    private @Nullable Period previous;

    /** The latest lookups of the running period, or at first that period itself. */
    private Period stretch;

    /** Each jump doubles the stretch, so that traffic which keeps alternating ends up being judged as one mixture. */
    private int jumps;

    RecentTraffic(LruStats totals, int tick) {
        current = new Period(totals, tick, 1);
        stretch = current;
    }

    int startTick() {
        return current.startTick();
    }

    void addHits(int count, boolean fitsInHalf) {
        current.addHits(count, fitsInHalf);
        if (stretch != current) {
            stretch.addHits(count, fitsInHalf);
        }
    }

    void addSavedMisses(int point, int count, double share) {
        current.addSavedMisses(point, count, share);
        if (stretch != current) {
            stretch.addSavedMisses(point, count, share);
        }
    }

    /** Ends the stretch if it is long enough. Returns whether the hit rate jumped, so that only that stretch is kept. */
    boolean followJump(LruStats totals, int size, int tick) {
        long length = Math.max(SHORTEST_STRETCH, (long) LOOKUPS_PER_ENTRY_IN_STRETCH * size) << jumps;
        if (lookupsSince(stretch, totals) < length) {
            return false;
        }
        LruStats start = stretch.totalsAtStart();
        boolean jumped =
                lookupsSince(first(), start) > 0 && hitRateSince(stretch, totals) > hitRateSince(first(), start) + JUMP;
        if (jumped) {
            previous = null;
            current = stretch;
            jumps++;
        }
        stretch = stretch.next(totals, tick);
        return jumped;
    }

    /** Starts the next period, unless the running one is too thin to stand alone. */
    boolean advance(LruStats totals, int tick) {
        if (lookupsSince(current, totals) < FEWEST_LOOKUPS_IN_PERIOD) {
            return false;
        }
        previous = current;
        current = current.next(totals, tick);
        stretch = current;
        jumps = Math.max(0, jumps - 1);
        return true;
    }

    Curve curve(LruStats totals, Bound bound) {
        Period first = first();
        long lookups = lookupsSince(first, totals);
        double hitRate = hitRateSince(first, totals);
        double samples = (double) lookups / Math.max(first.coarsestSample(), current.coarsestSample());
        if (samples < FEWEST_SAMPLES) {
            return new Curve(lookups, samples, hitRate, List.of());
        }
        List<Curve.Point> points = new ArrayList<>();
        for (int point = 0; point < Curve.SCALES.size(); point++) {
            double hits = current.hitsAt(point, totals);
            if (previous != null) {
                hits += previous.hitsAt(point, current.totalsAtStart());
            }
            points.add(new Curve.Point(bound.times(Curve.SCALES.get(point)), Math.min(1, hits / lookups)));
        }
        return new Curve(lookups, samples, hitRate, points);
    }

    private Period first() {
        return previous == null ? current : previous;
    }

    private static double hitRateSince(Period period, LruStats totals) {
        return (double) (totals.hits() - period.totalsAtStart().hits()) / Math.max(1, lookupsSince(period, totals));
    }

    private static long lookupsSince(Period period, LruStats totals) {
        LruStats start = period.totalsAtStart();
        return totals.hits() + totals.misses() - start.hits() - start.misses();
    }
}
