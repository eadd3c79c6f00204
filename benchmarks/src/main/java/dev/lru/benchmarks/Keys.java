package dev.lru.benchmarks;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * An endless sequence of keys, for one thread. Each place in it has a key object of its own, so that a lookup needs
 * {@code equals}, as in an application.
 */
final class Keys {

    private static final double ZIPF_EXPONENT = 0.9;
    /** Above the numbers whose boxes the JDK shares. */
    private static final long FIRST_ID = 1_000;
    /** A prime, which scatters the popular keys over the ids. */
    private static final long SCATTER = 1_000_000_007;

    /** Ints to either side of the position, which keep two threads' positions off one cache line. */
    private static final int PADDING = 32;

    private final Object[] keys;
    private final int[] position = new int[2 * PADDING];

    Keys(Object[] keys) {
        this.keys = keys;
    }

    /** The same seeded sequence for every provider. Under churn it holds more distinct keys than fit. */
    static Keys zipf(Traffic traffic, int capacity, LongFunction<?> keyOfId) {
        int distinct = traffic.distinctKeys(capacity);
        ZipfDistribution ranks = new ZipfDistribution(new Well19937c(1), distinct, ZIPF_EXPONENT);
        return new Keys(LongStream.generate(ranks::sample)
                .limit(Math.max(1 << 16, capacity * (traffic == Traffic.HITS ? 2L : 4L)))
                .mapToObj(rank -> keyOfId.apply(FIRST_ID + rank * SCATTER % distinct))
                .toArray());
    }

    /** Each of the first ids once. */
    static Keys first(int count, LongFunction<?> keyOfId) {
        return new Keys(
                LongStream.range(FIRST_ID, FIRST_ID + count).mapToObj(keyOfId).toArray());
    }

    /** The same sequence from a random place, for another thread. */
    Keys fork() {
        Keys fork = new Keys(keys);
        fork.position[PADDING] = ThreadLocalRandom.current().nextInt(keys.length);
        return fork;
    }

    Object next() {
        int at = position[PADDING];
        position[PADDING] = at + 1 == keys.length ? 0 : at + 1;
        return keys[at];
    }

    int length() {
        return keys.length;
    }

    void forEach(Consumer<Object> action) {
        for (Object key : keys) {
            action.accept(key);
        }
    }
}
