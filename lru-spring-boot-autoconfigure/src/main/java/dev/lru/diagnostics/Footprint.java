package dev.lru.diagnostics;

import java.util.function.LongSupplier;

/** How long one cache's tables may grow, and what they take. The more caches there are, the less detail each keeps. */
final class Footprint {

    private static final int FIXED_BYTES = 1_024;
    private static final int GHOST_BYTES = 72;
    private static final int LIFESPAN_BYTES = 48;
    private static final int REMOVAL_BYTES = 13;

    private static final int FEWEST_GHOSTS = 512;
    private static final int MOST_GHOSTS = 8_192;
    private static final int REMOVALS_PER_GHOST = 2;

    /** With so many bytes, a cache keeps the most detail. */
    static final long AMPLE_BYTES = (long) MOST_GHOSTS * GHOST_BYTES;

    private volatile LongSupplier allowedBytes;
    private volatile int ghostBytes;
    private volatile int historyBytes;

    Footprint(LongSupplier allowedBytes) {
        this.allowedBytes = allowedBytes;
    }

    void limit(LongSupplier bytes) {
        allowedBytes = bytes;
    }

    /** A power of two. */
    int mostGhosts() {
        long affordable = Long.highestOneBit(allowedBytes.getAsLong() / GHOST_BYTES);
        return (int) Math.max(FEWEST_GHOSTS, Math.min(MOST_GHOSTS, affordable));
    }

    int mostRemovals() {
        return REMOVALS_PER_GHOST * mostGhosts();
    }

    void setGhosts(int length, boolean haveLifespans) {
        ghostBytes = length * (GHOST_BYTES + (haveLifespans ? LIFESPAN_BYTES : 0));
    }

    void setRemovals(int length) {
        historyBytes = length * REMOVAL_BYTES;
    }

    long bytes() {
        return (long) FIXED_BYTES + ghostBytes + historyBytes;
    }
}
