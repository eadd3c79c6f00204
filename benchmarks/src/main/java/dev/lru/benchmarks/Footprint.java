package dev.lru.benchmarks;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.core.Lru;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cache2k.Cache2kBuilder;
import org.springframework.cache.CacheManager;

/** Heap that caches of capacity 1,000,000 hold after a full collection, without their keys and values. */
public final class Footprint {

    private static final int CAPACITY = 1_000_000;
    private static final int EMPTY_CACHES = 200;

    private Footprint() {}

    /** Writes a tenth more keys than fit, so that whatever evictions leave behind is counted too. */
    static double bytesPerEntry(Provider provider) {
        Store store = Store.throughSpring(manager(provider).getCache("full"));
        Keys keys = Keys.first(CAPACITY + CAPACITY / 10, KeyType.LONG.ofId);
        long before = liveHeap();
        keys.forEach(store::getOrPut);
        long after = liveHeap();
        Reference.reachabilityFence(keys);
        return (double) (after - before) / CAPACITY;
    }

    /** With all that the application attaches to a cache made at run time: for ours, meters and diagnostics. */
    static double bytesOfEmptyManagedCache(Provider provider) {
        CacheManager manager = manager(provider);
        return bytesOfEach(i -> manager.getCache("empty" + i));
    }

    static double bytesOfEmptyCache(Provider provider) {
        return bytesOfEach(i -> switch (provider) {
            case LRU, BARE -> Lru.builder().capacity(CAPACITY).build();
            case CAFFEINE ->
                Caffeine.newBuilder().maximumSize(CAPACITY).recordStats().build();
            case CACHE2K ->
                Cache2kBuilder.forUnknownTypes().entryCapacity(CAPACITY).build();
        });
    }

    /** Returns the bytes in use after a full collection. */
    public static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static double bytesOfEach(IntFunction<Object> factory) {
        // The first one also loads classes.
        factory.apply(EMPTY_CACHES);
        long before = liveHeap();
        Object[] caches = IntStream.range(0, EMPTY_CACHES).mapToObj(factory).toArray();
        long after = liveHeap();
        Reference.reachabilityFence(caches);
        return (double) (after - before) / EMPTY_CACHES;
    }

    private static CacheManager manager(Provider provider) {
        return new Application(provider, CAPACITY, Bound.ENTRIES)
                .reuse(context -> {})
                .getBean(CacheManager.class);
    }
}
