package dev.lru.benchmarks;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.core.Lru;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cache2k.Cache2kBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/** Heap that caches of capacity 1,000,000 hold after a full collection, without their keys and values. */
public final class Footprint {

    private static final int CAPACITY = 1_000_000;
    private static final int OVERFULL = CAPACITY + CAPACITY / 10;
    private static final int EMPTY_CACHES = 200;

    private Footprint() {}

    /** Writes a tenth more keys than fit, so that whatever evictions leave behind is counted too. */
    static double bytesPerEntry(Provider provider) {
        return bytesPerEntry(
                provider,
                OVERFULL,
                context ->
                        Store.throughSpring(context.getBean(CacheManager.class).getCache("full"))::getOrPut);
    }

    /** Loads enough keys to fill what an order remembers of those that have left. */
    static double bytesPerEntryWithHistory(Provider provider) {
        return bytesPerEntry(provider, 4 * CAPACITY, context -> {
            Catalogue catalogue = context.getBean(Catalogue.class);
            return key -> catalogue.oneArgument((Long) key);
        });
    }

    static double bytesPerTaggedEntry(int entriesOfATag) {
        return bytesPerEntry(Provider.LRU, OVERFULL, context -> {
            Features features = context.getBean(Features.class);
            return key -> features.tagged((Long) key, CAPACITY / entriesOfATag);
        });
    }

    /** A derived entry and the entry of another cache that it was computed from. */
    static double bytesPerDerivedPair() {
        return bytesPerEntry(Provider.LRU, OVERFULL, context -> {
            Features features = context.getBean(Features.class);
            return key -> features.derived((Long) key);
        });
    }

    private static double bytesPerEntry(
            Provider provider, int count, Function<ConfigurableApplicationContext, Consumer<Object>> loaderIn) {
        try (ConfigurableApplicationContext context = new Application(provider, CAPACITY, Bound.ENTRIES)
                .with(Features.class)
                .start()) {
            Consumer<Object> loader = loaderIn.apply(context);
            Keys keys = Keys.first(count, KeyType.LONG.ofId);
            CacheManager caches = context.getBean(CacheManager.class);
            // Our manager remembers its latest writes, however many entries its caches hold.
            Cache other = caches.getCache("other");
            keys.forEach(key -> other.evict(key));
            long before = liveHeap();
            keys.forEach(loader);
            long held = caches.getCacheNames().stream()
                    .mapToLong(name ->
                            Controls.of(provider, caches.getCache(name)).size().getAsLong())
                    .max()
                    .orElse(0);
            Assert.state(held > CAPACITY * 0.95 && held <= CAPACITY, () -> "The cache holds " + held + " entries");
            long after = liveHeap();
            Reference.reachabilityFence(keys);
            return (double) (after - before) / CAPACITY;
        }
    }

    /** With all that the application attaches to a cache made at run time: for ours, meters and diagnostics. */
    static double bytesOfEmptyManagedCache(Provider provider) {
        CacheManager manager = manager(provider);
        return bytesOfEach(i -> manager.getCache("empty" + i));
    }

    static double bytesOfEmptyCache(Provider provider) {
        return bytesOfEach(i -> switch (provider) {
            case LRU, BARE, KEEP_RECENT -> Lru.builder().capacity(CAPACITY).build();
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
