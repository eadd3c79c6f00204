package dev.lru.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** One value for each of a cell's figures. What was not measured is NaN, and so is any arithmetic on it. */
record Score(List<Double> values) {

    static Score of(double... values) {
        return new Score(Arrays.stream(values).boxed().toList());
    }

    static Score median(List<Score> scores) {
        return of(IntStream.range(0, scores.get(0).values.size())
                .mapToDouble(figure -> new Median()
                        .evaluate(scores.stream()
                                .mapToDouble(score -> score.value(figure))
                                .toArray()))
                .toArray());
    }

    double value() {
        return value(0);
    }

    double value(int figure) {
        return figure < values.size() ? values.get(figure) : Double.NaN;
    }
}
