package dev.lru.diagnostics;

import dev.lru.diagnostics.Advice.Verdict;
import dev.lru.diagnostics.Curve.Point;
import java.util.List;
import java.util.Locale;

/**
 * Advises on one bound of one cache. It reads each curve twice, giving more room the worst and the best that chance
 * allows. The first advice waits until both readings agree, and then stands for as long as it lies between them.
 */
final class Adviser {

    static final Advice WITHOUT_CURVE = new Advice(
            Verdict.NO_CURVE,
            null,
            "With keep-recent, only a replay tells what another bound would give. Record some traffic, and replay it.");

    static final Advice WITHIN_BUDGET =
            new Advice(Verdict.KEEP, null, "The memory budget has lately had room for all that this cache holds.");

    /** What room as large as the present bound must add to the hit rate. So 8 times the room must add 14 points. */
    private static final double WORTHWHILE_GAIN = 0.02;

    private static final double NEGLIGIBLE_LOSS = 0.005;

    private static final int FEWEST_LOOKUPS = 200;

    /** Readings that still disagree after so many samples are near a threshold, where either advice will do. */
    private static final int AMPLE_SAMPLES = 1_000;

    /** Until a cache has been read many times over, entries may look useless only because their turn has not come. */
    private static final int LOOKUPS_PER_ENTRY_TO_SHRINK = 10;

    private static final double STANDARD_ERRORS = 3;

    /** Real traffic drifts, so no number of samples removes all doubt. */
    private static final double LEAST_DOUBT = 0.002;

    private static final int NONE = -1;

    private int advised = NONE;

    /** @param fill the share of its bound that the cache uses, from 0 to 1 */
    Advice advise(Curve curve, int size, double fill) {
        if (curve.points().isEmpty()) {
            return tooLittleTraffic(curve);
        }
        Point present = curve.points().get(Curve.PRESENT);
        if (present.bound().capacity() == 0 || present.bound().maxWeight() == 0) {
            return new Advice(Verdict.KEEP, present, "A bound of 0 stores nothing. Give it room to see a curve.");
        }
        boolean mayShrink =
                advised == Curve.HALF || (fill > 0.5 && curve.lookups() >= (long) LOOKUPS_PER_ENTRY_TO_SHRINK * size);
        int least = choose(curve, mayShrink, -1);
        int most = choose(curve, mayShrink, 1);
        if (advised == NONE
                && (curve.lookups() < FEWEST_LOOKUPS || (least < most && curve.samples() < AMPLE_SAMPLES))) {
            return tooLittleTraffic(curve);
        }
        // With few samples the readings lie so far apart that advice to grow would outlast the gain that it promised.
        boolean hollow =
                advised > Curve.PRESENT && gain(curve, Curve.PRESENT, advised, 0) < price(Curve.PRESENT, advised) / 2;
        if (advised < least || advised > most || hollow) {
            advised = choose(curve, mayShrink, 0);
        }
        return describe(curve);
    }

    /** Advises a cache whose room is what a memory budget leaves it, and so is not for an operator to halve. */
    Advice adviseOnBudget(Curve curve) {
        Advice advice = advise(curve, 0, 0);
        return advice.verdict() != Verdict.GROW
                ? advice
                : new Advice(
                        Verdict.GROW,
                        advice.point(),
                        advice.reason() + " It is short of memory: raise lru.memory, or give it a bound of its own.");
    }

    /** @param lean 1 to settle every doubt in favour of more room, and -1 in favour of less */
    private static int choose(Curve curve, boolean mayShrink, int lean) {
        int best = Curve.PRESENT;
        for (int larger = best + 1; larger < Curve.SCALES.size(); larger++) {
            best = gain(curve, best, larger, lean) >= price(best, larger) ? larger : best;
        }
        boolean halfWillDo = mayShrink && gain(curve, Curve.HALF, Curve.PRESENT, lean) < NEGLIGIBLE_LOSS;
        return best == Curve.PRESENT && halfWillDo ? Curve.HALF : best;
    }

    private static double price(int from, int to) {
        return WORTHWHILE_GAIN * (Curve.SCALES.get(to) - Curve.SCALES.get(from));
    }

    private static double gain(Curve curve, int from, int to, int lean) {
        List<Point> points = curve.points();
        double gain = points.get(to).hitRate() - points.get(from).hitRate();
        // One more sample than was seen, so that a gain of nothing is in doubt too.
        double standardError = Math.sqrt(gain * curve.samples() + 1) / curve.samples();
        return gain + lean * (STANDARD_ERRORS * standardError + LEAST_DOUBT);
    }

    private Advice describe(Curve curve) {
        Point seen = curve.points().get(advised);
        // No traffic shows that the next lookup cannot miss.
        double highest = Math.min(0.999, 1 - STANDARD_ERRORS / curve.samples());
        Point expected = new Point(seen.bound(), Math.min(seen.hitRate(), highest));
        String basis = String.format(Locale.ROOT, "On the last %,d lookups, ", curve.lookups());
        if (advised == Curve.HALF) {
            String reason = basis + "half the room would still give a hit rate of about " + percent(expected) + ".";
            return new Advice(Verdict.SHRINK, expected, reason);
        }
        if (advised == Curve.PRESENT) {
            return new Advice(
                    Verdict.KEEP, expected, basis + "more room would add too little to the hit rate to be worth it.");
        }
        String reason = basis
                + "%d times the room would raise the hit rate from about %s to %s."
                        .formatted(
                                Curve.SCALES.get(advised).intValue(),
                                percent(curve.points().get(Curve.PRESENT)),
                                percent(expected));
        return new Advice(Verdict.GROW, expected, reason);
    }

    private static Advice tooLittleTraffic(Curve curve) {
        return new Advice(
                Verdict.TOO_LITTLE_TRAFFIC,
                null,
                "Too little traffic to judge: %d lookups so far.".formatted(curve.lookups()));
    }

    /** Rounded down, so that it promises no more than was seen. */
    private static String percent(Point point) {
        return String.format(Locale.ROOT, "%d%%", (int) (100 * point.hitRate() + 1e-9));
    }
}
