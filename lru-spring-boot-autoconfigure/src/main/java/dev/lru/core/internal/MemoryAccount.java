package dev.lru.core.internal;

import dev.lru.core.internal.size.SampledWeigher;
import org.jspecify.annotations.Nullable;

/**
 * One cache's side of a memory budget. While it is open, an entry's weight is its estimated bytes with its bookkeeping.
 * The value is on the heap already when it is written, so room is made after the write, by the writer.
 */
public final class MemoryAccount {

    /** Is called on the writer's thread, outside every lock. */
    public interface Budget {

        /** A write of so many bytes has left the cache above its mark. */
        void exceeded(long written);

        /** A value is too heavy to be stored. */
        void refusing(long bytes);

        /** A write has ended in a cache whose entries may take far more than their estimates. */
        void mayHoldMore();
    }

    private final Store store;
    private final StoreLock lock;
    private final Budget budget;
    private final long heaviest;
    private final int fixedBytes;
    private final SampledWeigher weigher = new SampledWeigher();
    private volatile long mark;

    MemoryAccount(Store store, StoreLock lock, Settings<?, ?> settings, Budget budget, long heaviest) {
        this.store = store;
        this.lock = lock;
        this.budget = budget;
        this.heaviest = heaviest;
        fixedBytes = settings.keepRecent().isAll() ? Bookkeeping.CACHE : Bookkeeping.CACHE_WITH_LEARNED_ORDER;
    }

    /** Starts to count. The cache's default capacity gives way to this one. */
    public void open(int capacity) {
        lock.whenTidy(() -> {
            store.open(this, capacity);
            return null;
        });
    }

    /** False once the cache has a bound of its own. */
    public boolean isOpen() {
        return store.account == this;
    }

    /** The bytes of the entries, as they were a moment ago. */
    public long bytes() {
        return store.slots.totalWeight();
    }

    /** The number of entries, as it was a moment ago. */
    public int size() {
        return store.slots.size();
    }

    /** The bytes that the cache takes when it is empty. */
    public int fixedBytes() {
        return fixedBytes;
    }

    /** The bytes that the entries may reach before the budget hears of it. */
    public long mark() {
        return mark;
    }

    public void mark(long bytes) {
        mark = bytes;
    }

    /** Evicts so many bytes, or what one turn allows, and leaves {@code spared} entries. Returns the bytes freed. */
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
