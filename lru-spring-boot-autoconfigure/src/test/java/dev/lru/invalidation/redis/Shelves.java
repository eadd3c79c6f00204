package dev.lru.invalidation.redis;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;

/** Derived, tagged and bulk entries over the {@link Stock}. Each gives the versions of some rows. */
class Shelves {

    /** The ways to read a row through the caches. */
    enum Way {
        SINGLE,
        BULK,
        TAGGED,
        FROM_SINGLE,
        FROM_BULK,
        FROM_TAGGED,
        FROM_DERIVED;

        Map<Integer, Integer> read(Instance instance, int row) {
            Shelves shelves = instance.context().getBean(Shelves.class);
            List<Integer> pair = List.of(row, row ^ 1);
            return switch (this) {
                case SINGLE ->
                    Map.of(row, instance.context().getBean(Stock.class).version(row));
                case BULK -> shelves.versions(pair);
                case TAGGED -> shelves.tagged(pair);
                case FROM_SINGLE -> shelves.derived(this, row, () -> SINGLE.read(instance, row));
                case FROM_BULK -> shelves.derived(this, row, () -> BULK.read(instance, row));
                case FROM_TAGGED -> shelves.derived(this, row, () -> TAGGED.read(instance, row));
                case FROM_DERIVED -> shelves.derived(this, row, () -> FROM_BULK.read(instance, row));
            };
        }
    }

    private final Stock stock;

    Shelves(Stock stock) {
        this.stock = stock;
    }

    @Cacheable("books")
    public Map<Integer, Integer> versions(@EachKey Collection<Integer> rows) {
        return stored(rows);
    }

    @Cacheable("tagged")
    @CacheTags("#result.!['row:' + key]")
    public Map<Integer, Integer> tagged(List<Integer> rows) {
        return stored(rows);
    }

    @Cacheable(cacheNames = "derived", key = "{#way, #row}")
    public Map<Integer, Integer> derived(Way way, int row, Supplier<Map<Integer, Integer>> body) {
        return slowly(body.get());
    }

    /** Returns the row's new version. */
    @Transactional
    @EvictTags("'row:' + #row")
    public int update(int row) {
        return slowly(stock.update(row));
    }

    public Map<Integer, Integer> stored(Collection<Integer> rows) {
        return slowly(rows.stream().collect(Collectors.toMap(row -> row, stock::storedVersion)));
    }

    /** Lets other threads and instances in between a step and what follows from it. */
    private static <T> T slowly(T value) {
        LockSupport.parkNanos(200_000);
        return value;
    }
}
