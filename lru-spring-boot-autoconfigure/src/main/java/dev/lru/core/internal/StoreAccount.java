package dev.lru.core.internal;

import dev.lru.core.inspect.MemoryAccount;
import dev.lru.core.size.SampledWeigher;
import org.jspecify.annotations.Nullable;

/** A {@link Store} as a memory budget sees it. */
final class StoreAccount implements MemoryAccount {

    private final Store store;
    private final StoreLock lock;
    private final Budget budget;
    private final long heaviest;
    private final int fixedBytes;
    private final SampledWeigher weigher = new SampledWeigher();
    private volatile long mark;

    StoreAccount(Store store, StoreLock lock, Settings<?, ?> settings, Budget budget, long heaviest) {
        this.store = store;
        this.lock = lock;
        this.budget = budget;
        this.heaviest = heaviest;
        fixedBytes = settings.keepRecent().isAll() ? Bookkeeping.CACHE : Bookkeeping.CACHE_WITH_LEARNED_ORDER;
    }

    @Override
    public void open(int capacity) {
        lock.whenTidy(() -> {
            store.open(this, capacity);
            return null;
        });
    }

    @Override
    public boolean isOpen() {
        return store.account == this;
    }

    @Override
    public long bytes() {
        return store.slots.totalWeight();
    }

    @Override
    public int size() {
        return store.slots.size();
    }

    @Override
    public int fixedBytes() {
        return fixedBytes;
    }

    @Override
    public long mark() {
        return mark;
    }

    @Override
    public void mark(long bytes) {
        mark = bytes;
    }

    @Override
    public long evict(long bytes, int spared) {
        lock.giveWay();
        return lock.turn(null, slot -> isOpen() ? store.evictForMemory(bytes, spared) : 0L);
    }

    long heaviest() {
        return heaviest;
    }

    long weigh(Object key, @Nullable Object value, long loadNanos) {
        return weigher.weigh(key, value, loadNanos);
    }

    void written(long weight) {
        if (weight > heaviest) {
            budget.refusing(weight);
        } else if (bytes() > mark) {
            budget.exceeded(weight);
        }
        if (weigher.mayBeLow()) {
            budget.mayHoldMore();
        }
    }
}
