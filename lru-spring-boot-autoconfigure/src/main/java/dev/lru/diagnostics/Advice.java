package dev.lru.diagnostics;

import dev.lru.diagnostics.Curve.Point;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a curve suggests.
 *
 * @param point the bound to take, with the hit rate to expect; null when there was too little traffic
 * @param reason one sentence for an operator
 */
public record Advice(Verdict verdict, @Nullable Point point, String reason) {

    /** A smaller gain lies within the curve's own error. */
    private static final double WORTHWHILE_GAIN = 0.02;

    private static final double ENOUGH_OF_BEST_GAIN = 0.8;
    private static final double NEGLIGIBLE_LOSS = 0.005;

    public enum Verdict {
        GROW,
        KEEP,
        SHRINK,
        TOO_LITTLE_TRAFFIC
    }

    /** @param fill the share of its bound that the cache uses, from 0 to 1 */
    static Advice from(Curve curve, double fill) {
        List<Point> points = curve.points();
        if (points.isEmpty()) {
            return new Advice(
                    Verdict.TOO_LITTLE_TRAFFIC,
                    null,
                    "Too little traffic to judge: %d lookups so far.".formatted(curve.lookups()));
        }
        Point present = points.get(Curve.PRESENT);
        if (present.bound().capacity() == 0 || present.bound().maxWeight() == 0) {
            return new Advice(Verdict.KEEP, present, "A bound of 0 stores nothing. Give it room to see a curve.");
        }
        double bestGain = points.get(points.size() - 1).hitRate() - present.hitRate();
        if (bestGain >= WORTHWHILE_GAIN) {
            int advised = Curve.DOUBLE;
            while (points.get(advised).hitRate() - present.hitRate() < ENOUGH_OF_BEST_GAIN * bestGain) {
                advised++;
            }
            Point larger = points.get(advised);
            String reason = "%d times the room would raise the hit rate from %s to %s."
                    .formatted(Curve.SCALES.get(advised).intValue(), percent(present), percent(larger));
            return new Advice(Verdict.GROW, larger, reason);
        }
        Point half = points.get(Curve.HALF);
        if (fill > 0.5 && present.hitRate() - half.hitRate() < NEGLIGIBLE_LOSS) {
            return new Advice(
                    Verdict.SHRINK, half, "Half the room would still give a hit rate of " + percent(half) + ".");
        }
        return new Advice(Verdict.KEEP, present, "Even 8 times the room would add less than 2 points of hit rate.");
    }

    private static String percent(Point point) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * point.hitRate());
    }
}
