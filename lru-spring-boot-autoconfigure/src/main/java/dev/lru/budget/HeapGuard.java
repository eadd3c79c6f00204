package dev.lru.budget;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/**
 * Limits the entries of one cache whose estimates may be far too low, by what each garbage collection leaves in the heap.
 * That includes old garbage and the rest of the application. So a rise at first only stops the cache's growth, a lasting
 * rise halves the cache once, and a heap that stays full despite that is taken for the normal state.
 */
final class HeapGuard {

    /** A young generation that survives whole must still fit above this share of the heap. */
    private static final double ROOMY = 0.6;

    private static final double NEARLY_FULL = 0.9;
    private static final double RISE = 0.05;

    /** The JVM reports its use of the heap in whole buffers or regions. */
    private static final double COARSENESS = 0.02;

    private static final int READINGS_UNTIL_HALVING = 8;
    private static final int WRITES_TO_SHED = 32;
    private static final int UNLIMITED = Integer.MAX_VALUE;

    private final List<GarbageCollectorMXBean> collectors = collectors();
    private final long[] collections = new long[collectors.size()];
    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();

    private double normal = NEARLY_FULL;
    private int limit = UNLIMITED;
    private int readingsWithLimit;
    private long latestEndMillis;
    private long usedAfterCollection;
    private long addedSinceCollection;
    private int keptLast;
    private int fitBeforeCollection;
    private int fitSinceCollection;

    /** Is called after each write. A write sheds only a part of the excess, so a cache that seldom misses loses little. */
    synchronized int entriesToKeep(int size) {
        long used = usedAfterNewCollection();
        addedSinceCollection += size > keptLast ? 1 : 0;
        if (used > 0) {
            judge((double) used / (double) Runtime.getRuntime().maxMemory(), size);
            usedAfterCollection = used;
            addedSinceCollection = 0;
            fitBeforeCollection = fitSinceCollection;
            fitSinceCollection = 0;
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
        Runtime runtime = Runtime.getRuntime();
        long allocated = Math.max(0, runtime.totalMemory() - runtime.freeMemory() - usedAfterCollection);
        double share = (double) allocated / (double) runtime.maxMemory() + COARSENESS;
        return (int) (0.25 * (double) addedSinceCollection / share);
    }

    private void judge(double share, int size) {
        if (share <= ROOMY || readingsWithLimit == 2 * READINGS_UNTIL_HALVING) {
            limit = UNLIMITED;
            readingsWithLimit = 0;
            normal = share;
        }
        normal = Math.min(normal, share);
        if (limit != UNLIMITED || share > Math.min(NEARLY_FULL, normal + RISE)) {
            boolean halves = ++readingsWithLimit == READINGS_UNTIL_HALVING || share > NEARLY_FULL;
            limit = Math.max(1, Math.min(limit, size) / (halves ? 2 : 1));
        }
    }

    /** What the latest collection has left, or 0 if none has ended since the last call. */
    private long usedAfterNewCollection() {
        long used = 0;
        for (int i = 0; i < collections.length; i++) {
            long count = collectors.get(i).getCollectionCount();
            GcInfo last = count == collections[i] ? null : collectors.get(i).getLastGcInfo();
            collections[i] = count;
            // The pauses of a concurrent collector report no usage.
            if (last != null && last.getEndTime() >= latestEndMillis && usedAfter(last) > 0) {
                latestEndMillis = last.getEndTime();
                used = usedAfter(last);
            }
        }
        return used;
    }

    private long usedAfter(GcInfo collection) {
        return heapPools.stream()
                .map(collection.getMemoryUsageAfterGc()::get)
                .mapToLong(usage -> usage == null ? 0 : usage.getUsed())
                .sum();
    }

    private static List<GarbageCollectorMXBean> collectors() {
        try {
            return ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        } catch (IllegalArgumentException | LinkageError notInThisJvm) {
            return List.of();
        }
    }
}
