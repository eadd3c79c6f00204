package dev.lru.core.order;

/**
 * What is known of one key, packed into a long that is never 0.
 *
 * <pre>
 * bits  0-31  the time of its last use
 *      32-43  its uses in sixteenths, old ones counting less
 *      44-52  its load time, as a {@link #logOf logarithm}, or 0 if none is known
 *      53-61  its weight, as a logarithm
 *         62  whether it came with a batch
 * </pre>
 */
final class Usage {

    static final long NONE = 0;

    /** Used once, up to twice, up to 4 times, and so on to 128. */
    static final int CLASSES = 8;

    static final int LOG_STEPS_PER_OCTAVE = 8;

    private static final int ONE_USE = 16;
    private static final int MOST_USES = ONE_USE << (CLASSES - 1);

    /** A pause of this many turnovers halves the uses before it. */
    private static final float HALVING_PAUSE = 16;

    private static final int USES = 32;
    private static final int LOAD = 44;
    private static final int WEIGHT = 53;
    private static final long USES_MASK = 0xFFF;
    private static final long LOG_MASK = 0x1FF;
    private static final long BATCH = 1L << 62;

    private Usage() {}

    static long first(int now) {
        return at((long) ONE_USE << USES, now);
    }

    static long asBatch(long usage) {
        return usage | BATCH;
    }

    /**
     * Counts one more use, after which the key is no longer part of a batch.
     *
     * @param pause the turnovers since the last use
     * @param credit how much of a use it is, up to 1
     */
    static long reused(long usage, int now, float pause, float credit) {
        int uses = (int) (uses(usage) * HALVING_PAUSE / (HALVING_PAUSE + pause) + credit * ONE_USE + 0.5f);
        long counted = Math.max(ONE_USE + 1, Math.min(MOST_USES, uses));
        return at((usage & ~(BATCH | USES_MASK << USES)) | counted << USES, now);
    }

    static long at(long usage, int now) {
        return (usage & ~0xFFFF_FFFFL) | Integer.toUnsignedLong(now);
    }

    static long withCost(long usage, long logLoad, long logWeight) {
        return (usage & ~(LOG_MASK << LOAD | LOG_MASK << WEIGHT)) | logLoad << LOAD | logWeight << WEIGHT;
    }

    /** Time wraps, so a key that was idle for two billion insertions looks young for a while. */
    static int age(long usage, int now) {
        return (now - (int) usage) & Integer.MAX_VALUE;
    }

    static int uses(long usage) {
        return (int) (usage >>> USES & USES_MASK);
    }

    static int classOf(long usage) {
        return Integer.numberOfLeadingZeros(ONE_USE - 1) - Integer.numberOfLeadingZeros(uses(usage) - 1);
    }

    static int logLoad(long usage) {
        return (int) (usage >>> LOAD & LOG_MASK);
    }

    static int logWeight(long usage) {
        return (int) (usage >>> WEIGHT & LOG_MASK);
    }

    static boolean isBatch(long usage) {
        return (usage & BATCH) != 0;
    }

    /** From 1 to 505: the exponent of a float and the first three bits of its fraction. */
    static int logOf(long amount) {
        return 1 + ((Float.floatToRawIntBits((float) Math.max(1, amount)) - Float.floatToRawIntBits(1)) >> 20);
    }
}
