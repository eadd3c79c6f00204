package dev.lru.budget;

/**
 * Limits the entries of one cache whose estimates may be far too low, by what each garbage collection leaves in the heap.
 * That includes old garbage and the rest of the application. So a rise at first only stops the cache's growth, a lasting
 * rise halves the cache once, and a heap that stays full despite that is taken for the normal state. A concurrent
 * collector may let the heap fill up between two collections, so growth also stops where the next one may find it full.
 */
final class HeapGuard {

    /** A young generation that survives whole must still fit above this share of the heap. */
    private static final double ROOMY = 0.6;

    /** A concurrent collector needs the rest of the heap for what is allocated while it works. */
    private static final double TIGHT = 0.7;

    private static final double NEARLY_FULL = 0.9;
    private static final double RISE = 0.05;

    /** The JVM reports its use of the heap in whole buffers or regions. */
    private static final double COARSENESS = 0.02;

    private static final int READINGS_UNTIL_HALVING = 8;
    private static final int WRITES_TO_SHED = 32;
    private static final int UNLIMITED = Integer.MAX_VALUE;

    private final Heap heap;
    private double normal = NEARLY_FULL;
    private int limit = UNLIMITED;
    private int readingsWithLimit;
    private long usedAfterCollection;
    private long addedSinceCollection;
    private int keptLast;
    private int fitBeforeCollection;
    private int fitSinceCollection;
    private long usedAtLastLook;
    private long allocatedSinceCollection;

    /** The least that a collection has left, or 0 before the first reading. */
    private long leastUsed;

    /** What an entry takes if this cache alone has made the heap grow. */
    private double mostBytesEach = Double.MAX_VALUE;

    HeapGuard(Heap heap) {
        this.heap = heap;
        usedAtLastLook = heap.used();
    }

    /** Is called after each write. A write sheds only a part of the excess, so a cache that seldom misses loses little. */
    synchronized int entriesToKeep(int size) {
        long used = heap.usedAfterNewCollection();
        addedSinceCollection += size > keptLast ? 1 : 0;
        if (used > 0) {
            judge(shareOf((double) used), size);
            mostBytesEach = leastUsed > 0 ? (double) Math.max(0, used - leastUsed) / Math.max(1, size) : mostBytesEach;
            leastUsed = leastUsed > 0 ? Math.min(leastUsed, used) : used;
            usedAfterCollection = used;
            usedAtLastLook = heap.used();
            allocatedSinceCollection = 0;
            addedSinceCollection = 0;
            fitBeforeCollection = fitSinceCollection;
            fitSinceCollection = 0;
        } else if (limit == UNLIMITED
                && isTightWith(mostBytesEach * (double) addedSinceCollection)
                && isTightWith((double) allocated())) {
            limit = size;
        }
        if (limit != UNLIMITED) {
            fitSinceCollection = entriesThatSurelyFit();
        }
        int excess = size - Math.max(limit, Math.max(fitBeforeCollection, fitSinceCollection));
        keptLast = excess <= 0 ? size : size - Math.min(excess, 2 + excess / WRITES_TO_SHED);
        return keptLast;
    }

    /** New entries take no more than all that was allocated meanwhile. At that rate, so many fill a quarter of the heap. */
    private int entriesThatSurelyFit() {
        return (int) (0.25 * (double) addedSinceCollection / (shareOf((double) allocated()) + COARSENESS));
    }

    private boolean isTightWith(double moreBytes) {
        double share = shareOf((double) usedAfterCollection + moreBytes);
        return share > TIGHT && isRise(share);
    }

    private boolean isRise(double share) {
        return share > Math.min(NEARLY_FULL, normal + RISE);
    }

    /** Adds up the rises, since a concurrent collector frees memory long before it reports its end. */
    private long allocated() {
        long used = heap.used();
        allocatedSinceCollection += Math.max(0, used - usedAtLastLook);
        usedAtLastLook = used;
        return allocatedSinceCollection;
    }

    private double shareOf(double bytes) {
        return bytes / (double) heap.most();
    }

    private void judge(double share, int size) {
        if (share <= ROOMY || readingsWithLimit == 2 * READINGS_UNTIL_HALVING) {
            limit = UNLIMITED;
            readingsWithLimit = 0;
            normal = share;
        }
        normal = Math.min(normal, share);
        if (readingsWithLimit > 0 || isRise(share)) {
            boolean halves = ++readingsWithLimit == READINGS_UNTIL_HALVING || share > NEARLY_FULL;
            limit = Math.max(1, Math.min(limit, size) / (halves ? 2 : 1));
        } else {
            // A limit that was set between two collections has proved needless.
            limit = UNLIMITED;
        }
    }
}
