package dev.lru.budget;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/** What the JVM reports of its heap, in bytes. */
class Heap {

    private final List<GarbageCollectorMXBean> collectors = collectors();
    private final long[] collections = new long[collectors.size()];
    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();

    private long latestEndMillis;

    long most() {
        return Runtime.getRuntime().maxMemory();
    }

    /** Includes garbage. */
    long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** What the latest collection has left, or 0 if none has ended since the last call. */
    long usedAfterNewCollection() {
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
