package dev.lru.budget;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The sizes at which a cache is judged: a ladder that rises by equal factors to eight times the budget. */
record Sizes(long budget) {

    private static final int PER_OCTAVE = 8;
    private static final int UP_TO_BUDGET = 16 * PER_OCTAVE;

    static final int COUNT = UP_TO_BUDGET + 3 * PER_OCTAVE;

    private static final double[] SHARES = IntStream.range(0, COUNT)
            .mapToDouble(rung -> StrictMath.pow(2, (rung + 1.0 - UP_TO_BUDGET) / PER_OCTAVE))
            .toArray();

    long bytes(int rung) {
        return (long) (SHARES[rung] * (double) budget);
    }

    /** The lowest rung that has room for so many bytes, or {@link #COUNT}. */
    int rungFor(double bytes) {
        int found = Arrays.binarySearch(SHARES, bytes / (double) budget);
        return found < 0 ? ~found : found;
    }
}
