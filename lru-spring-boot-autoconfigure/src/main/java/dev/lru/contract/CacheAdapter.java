package dev.lru.contract;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the kit reaches one cache. Its keys are {@link Long}s, and its values are {@link ContractValue}s. */
public final class CacheAdapter {

    private final Function<Long, ? extends @Nullable Object> get;
    private final BiConsumer<Long, ContractValue> put;
    private final Consumer<Long> remove;
    private final IntSupplier size;
    private final Supplier<? extends Collection<?>> oldestFirst;
    private @Nullable Runnable clear;
    private @Nullable LongSupplier weight;

    private CacheAdapter(
            Function<Long, ? extends @Nullable Object> get,
            BiConsumer<Long, ContractValue> put,
            Consumer<Long> remove,
            IntSupplier size,
            Supplier<? extends Collection<?>> oldestFirst) {
        this.get = get;
        this.put = put;
        this.remove = remove;
        this.size = size;
        this.oldestFirst = oldestFirst;
    }

    /**
     * Adapts a cache from five of its methods.
     *
     * @param get returns a key's value, or null on a miss
     * @param put stores a value
     * @param remove removes a key, which may be absent
     * @param size counts the entries
     * @param oldestFirst lists the keys from the least to the most recently used, and promotes none
     */
    public static CacheAdapter of(
            Function<Long, ? extends @Nullable Object> get,
            BiConsumer<Long, ContractValue> put,
            Consumer<Long> remove,
            IntSupplier size,
            Supplier<? extends Collection<?>> oldestFirst) {
        return new CacheAdapter(get, put, remove, size, oldestFirst);
    }

    /** Has the cache's own clear checked. Without it, the kit empties the cache key by key. */
    public CacheAdapter withClear(Runnable clear) {
        this.clear = clear;
        return this;
    }

    /** Has the total weight that the cache reports checked too, when it has a weight bound. */
    public CacheAdapter withTotalWeight(LongSupplier weight) {
        this.weight = weight;
        return this;
    }

    @Nullable
    Object get(long key) {
        return get.apply(key);
    }

    void put(long key, ContractValue value) {
        put.accept(key, value);
    }

    void remove(long key) {
        remove.accept(key);
    }

    void clear() {
        if (clear != null) {
            clear.run();
        } else {
            look().order().forEach(key -> remove((Long) key));
        }
    }

    Look look() {
        return new Look(
                new ArrayList<>(oldestFirst.get()),
                size.getAsInt(),
                weight == null ? OptionalLong.empty() : OptionalLong.of(weight.getAsLong()));
    }

    /** All that a cache shows of itself at one moment. */
    record Look(List<Object> order, int size, OptionalLong totalWeight) {}
}
