package dev.lru.diagnostics;

import dev.lru.core.LruStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The traffic that the curve describes: the running period and the one before it, so that old traffic fades out. */
final class RecentTraffic {

    private static final int FEWEST_SAMPLES = 30;
    private static final int FEWEST_LOOKUPS_IN_PERIOD = 1000;

    private Period current;
    private @Nullable Period previous;

    RecentTraffic(LruStats totals, int tick) {
        current = new Period(totals, tick, 1);
    }

    Period current() {
        return current;
    }

    /** Starts the next period, unless the running one is too thin to stand alone. */
    boolean advance(LruStats totals, int tick) {
        if (lookupsSince(current, totals) < FEWEST_LOOKUPS_IN_PERIOD) {
            return false;
        }
        previous = current;
        current = current.next(totals, tick);
        return true;
    }

    Curve curve(LruStats totals, Bound bound) {
        Period first = previous == null ? current : previous;
        long lookups = lookupsSince(first, totals);
        double hitRate = (double) (totals.hits() - first.totalsAtStart().hits()) / Math.max(1, lookups);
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

    private static long lookupsSince(Period period, LruStats totals) {
        LruStats start = period.totalsAtStart();
        return totals.hits() + totals.misses() - start.hits() - start.misses();
    }
}
