package dev.lru.budget;

import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.core.internal.Engines;
import dev.lru.diagnostics.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Caches in one budget, on a clock that only their loads move. */
final class Caches implements AutoCloseable {

    static final int KB = 1024;
    static final int MB = 1024 * KB;

    final Diagnostics diagnostics = new Diagnostics(true);
    final MemoryBudget budget;
    final List<Lru<Object, Object>> all = new ArrayList<>();
    long nanos;

    private Caches(BiFunction<Long, Diagnostics, MemoryBudget> mode, long bytes) {
        budget = mode.apply(bytes, diagnostics);
    }

    static Caches underCeiling(long bytes) {
        return new Caches(MemoryBudget::ceiling, bytes);
    }

    static Caches sharing(long bytes) {
        return new Caches(MemoryBudget::shared, bytes);
    }

    Lru<Object, Object> add() {
        return add(builder -> builder);
    }

    Lru<Object, Object> add(UnaryOperator<LruBuilder<Object, Object>> settings) {
        Lru<Object, Object> cache =
                settings.apply(Lru.builder().clock(() -> nanos)).build();
        budget.add("cache " + all.size(), cache);
        all.add(cache);
        return cache;
    }

    void request(Lru<Object, Object> cache, long key, Object value, long loadMillis) {
        cache.get(key, missing -> {
            nanos += loadMillis * 1_000_000;
            return value;
        });
    }

    Share share(Lru<?, ?> cache) {
        return budget.shareOf(cache).orElseThrow();
    }

    /** Puts so many new keys, each with a value of its own. */
    static void fill(Lru<Object, Object> cache, int entries, int bytesEach) {
        long first = cache.stats().puts();
        for (long key = first; key < first + entries; key++) {
            cache.put(key, value(bytesEach));
        }
    }

    /** A large value comes in pieces, so that its weight is the same whatever the collector's region size. */
    static Object value(int bytes) {
        return bytes <= 100 * KB ? new byte[bytes] : new byte[16][bytes / 16];
    }

    @Override
    public void close() {
        all.forEach(Engines::checkInvariants);
        all.forEach(Lru::close);
    }
}
