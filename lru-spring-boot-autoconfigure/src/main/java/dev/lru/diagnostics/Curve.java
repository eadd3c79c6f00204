package dev.lru.diagnostics;

import java.util.List;

/**
 * The hit rates that other bounds would have given on recent traffic.
 *
 * @param lookups the hits and misses that the curve describes
 * @param samples how many independent observations they are worth, since one sample may stand for many lookups
 * @param hitRate what the cache really achieved on them
 * @param points one for each of {@link #SCALES}, or none when there were too few lookups or the order is not exact
 */
public record Curve(long lookups, double samples, double hitRate, List<Point> points) {

    /** The multiples of the present bound that the curve covers. */
    public static final List<Double> SCALES = List.of(0.5, 1.0, 2.0, 4.0, 8.0);

    static final int HALF = 0;
    static final int PRESENT = 1;
    static final int DOUBLE = 2;

    Curve withoutPoints() {
        return new Curve(lookups, samples, hitRate, List.of());
    }

    /** The hit rate, from 0 to 1, of a cache that has long had this bound. */
    public record Point(Bound bound, double hitRate) {}
}
