package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * The entries, as columns of arrays with one slot for each. A feature that the cache does not use has no column. The
 * arrays have a fixed length: to grow or shrink, the cache moves into a new instance. Guarded by the engine's lock.
 */
final class Slots implements Recency {

    /** Keeps every column's indexes within an int. */
    static final int MOST_ENTRIES = (1 << 29) - 2;

    private static final int FEWEST = 8;

    final Table table;
    final SlotList order;
    final @Nullable Expiry expiry;
    final @Nullable Digests digests;
    private final long @Nullable [] weights;

    private int size;
    private long totalWeight;

    /** Counts hits and writes, and may wrap. */
    private int uses;

    /** No slot from here on has been used. */
    private int untouched = 1;

    /** The slot freed last, or 0. Free slots are chained through their use stamps. */
    private int free;

    Slots(Settings<?, ?> settings, boolean indexesDigests) {
        Lifetimes<?, ?> lifetimes = settings.lifetimes();
        table = new Table(FEWEST);
        order = new SlotList(FEWEST);
        expiry = lifetimes == null ? null : new Expiry(lifetimes, FEWEST);
        digests = indexesDigests ? new Digests(FEWEST) : null;
        weights = settings.weigher() == null ? null : new long[FEWEST];
    }

    private Slots(Slots old, int slots) {
        Move move = new Move(old.table, old.untouched, slots);
        table = old.table.moved(move);
        order = old.order.moved(move);
        expiry = old.expiry == null ? null : new Expiry(old.expiry, move);
        digests = old.digests == null ? null : old.digests.moved(move);
        weights = old.weights == null ? null : move.of(old.weights);
        size = old.size;
        totalWeight = old.totalWeight;
        uses = old.uses;
        untouched = size + 1;
    }

    boolean isFull() {
        return size + 1 == order.slots();
    }

    boolean isSparse() {
        return size < order.slots() / 4 && order.slots() > 4 * FEWEST;
    }

    /** The same entries, with room for half as many again as far as the capacity allows. */
    Slots refitted(int capacity) {
        return new Slots(this, Math.max(FEWEST, Math.min(size + size / 2 + 1, Math.max(size, capacity)) + 1));
    }

    /** Adds the newest entry, and returns its slot. Its lifetime and tick are still to be set. */
    int add(Object key, int hash, @Nullable Object value, long weight, long digest) {
        int slot = free;
        if (slot == 0) {
            slot = untouched++;
        } else {
            free = order.use(slot);
        }
        table.add(slot, key, hash, value);
        order.add(slot);
        order.setUse(slot, ++uses);
        if (digests != null) {
            digests.add(slot, digest);
        }
        if (weights != null) {
            weights[slot] = weight;
        }
        totalWeight += weight;
        size++;
        return slot;
    }

    /** Gives an entry a new value. Its lifetime and tick are still to be set. */
    void replace(int slot, @Nullable Object value, long weight) {
        table.replace(slot, value);
        if (weights != null) {
            totalWeight += weight - weights[slot];
            weights[slot] = weight;
        }
        if (expiry != null) {
            expiry.remove(slot);
        }
    }

    void promote(int slot) {
        order.remove(slot);
        order.add(slot);
        order.setUse(slot, ++uses);
    }

    /** Promotes a run of slots, which ends at the first number that is none. Returns its length. */
    int promoteRun(int[] run, int from, int to) {
        int length = order.moveRunToNewest(run, from, to, uses);
        uses += length;
        return length;
    }

    void remove(int slot) {
        table.remove(slot);
        order.remove(slot);
        if (expiry != null) {
            expiry.remove(slot);
        }
        if (digests != null) {
            digests.remove(slot);
        }
        totalWeight -= weight(slot);
        size--;
        order.setUse(slot, free);
        free = slot;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long totalWeight() {
        return totalWeight;
    }

    @Override
    public int slots() {
        return untouched;
    }

    @Override
    public boolean isHeld(int slot) {
        return table.isHeld(slot);
    }

    @Override
    public int sinceUse(int slot) {
        return uses - order.use(slot);
    }

    @Override
    public long weight(int slot) {
        return weights == null ? 1 : weights[slot];
    }

    @Override
    public int hash(int slot) {
        return table.hash(slot);
    }

    @Override
    public long expiresAt(int slot) {
        return expiry == null ? Lifetimes.NEVER : expiry.expiresAt(slot);
    }

    @Override
    public long writeDeadline(int slot) {
        return expiry == null ? Lifetimes.NEVER : expiry.writeDeadline(slot);
    }

    @Override
    public long writtenAt(int slot) {
        return expiry == null ? 0 : expiry.writtenAt(slot);
    }
}
