package dev.lru.benchmarks.hibernate;

import dev.lru.benchmarks.Traffic;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** The same seeded Zipf sequence for every provider, which each thread enters at a place of its own. */
final class Ids {

    static final int CAPACITY = 10_000;

    /** Above the numbers whose boxes the JDK shares. */
    static final long FIRST = 1_000;

    static final int LENGTH = 1 << 19;

    private static final double EXPONENT = 0.9;

    /** A prime, which scatters the popular rows over the ids. */
    private static final long SCATTER = 1_000_000_007;

    private final Long[] ids;
    private int next = ThreadLocalRandom.current().nextInt(LENGTH);

    Ids(Traffic traffic) {
        int rows = rows(traffic);
        ZipfDistribution ranks = new ZipfDistribution(new Well19937c(1), rows, EXPONENT);
        ids = LongStream.generate(ranks::sample)
                .limit(LENGTH)
                .mapToObj(rank -> FIRST + rank * SCATTER % rows)
                .toArray(Long[]::new);
    }

    static int rows(Traffic traffic) {
        return traffic == Traffic.HITS ? CAPACITY - CAPACITY / 20 : 10 * CAPACITY;
    }

    Long next() {
        return ids[next++ & (LENGTH - 1)];
    }
}
