package dev.lru.core.order;

/**
 * Tells a batch from other traffic: a long run of cold keys, with hardly a warm one between them. Learned rates would
 * notice it only once it had pushed everything else out. Where such runs prove useful, it lets longer ones pass.
 */
final class BatchDetector {

    private static final int SHORTEST_BATCH = 4;

    /** The length that passes settles where one key of a batch in this many is missed. */
    private static final int KEYS_PER_MISTAKE = 32;

    private long run;

    /** The length that passes beyond the least, times {@link #KEYS_PER_MISTAKE}. */
    private long allowance;

    /** Counts a key that is new or was not used for a turnover, and tells whether it belongs to a batch. */
    boolean coldKey(int entries) {
        boolean batch = ++run > Math.max(SHORTEST_BATCH, entries / 4) + allowance / KEYS_PER_MISTAKE;
        if (batch && allowance > 0) {
            allowance--;
        }
        return batch;
    }

    /** Counts any other key. That only halves the run, since a batch may pass over a few keys that are cached. */
    void warmKey() {
        run /= 2;
    }

    /** A key of a batch came back so soon that an exact LRU would have held it. */
    void mistaken() {
        allowance += KEYS_PER_MISTAKE;
    }
}
