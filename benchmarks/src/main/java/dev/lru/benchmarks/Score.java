package dev.lru.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** A figure in its cell's unit, with the bytes allocated for each call where they were counted, or else NaN. */
record Score(double value, double bytesPerCall) {

    static Score of(double value) {
        return new Score(value, Double.NaN);
    }

    static Score median(List<Score> scores) {
        return new Score(median(scores, Score::value), median(scores, Score::bytesPerCall));
    }

    private static double median(List<Score> scores, ToDoubleFunction<Score> part) {
        return new Median().evaluate(scores.stream().mapToDouble(part).toArray());
    }
}
