package dev.lru.core.internal;

import dev.lru.core.internal.column.LongColumn;
import dev.lru.core.internal.order.EvictionOrder;
import dev.lru.core.internal.order.RecencyList;
import org.jspecify.annotations.Nullable;

/**
 * The entries, as columns with one slot for each. A feature gets its columns when an entry first needs them. Guarded
 * by the engine's lock.
 */
final class Slots {

    /** Keeps every column's indexes within an int. */
    static final int MOST_ENTRIES = (1 << 29) - 2;

    private static final int SPARE_SLOTS = 32;

    final Table table = new Table();
    final RecencyList recency = new RecencyList();
    final EvictionOrder order;

    @Nullable
    Expiry expiry;

    @Nullable
    LabelIndex labels;

    @Nullable
    DigestIndex digests;

    private final Lifetimes<?, ?> lifetimes;
    private final @Nullable LongColumn weights;
    private long totalWeight;

    Slots(Settings<?, ?> settings) {
        lifetimes = settings.lifetimes();
        order = settings.keepRecent().orderOver(recency);
        expiry = lifetimes.usesTime() ? new Expiry(lifetimes) : null;
        weights = settings.weigher() == null ? null : new LongColumn();
    }

    int size() {
        return recency.size();
    }

    long totalWeight() {
        return totalWeight;
    }

    long weight(int slot) {
        return weights == null ? 1 : weights.get(slot);
    }

    long[] labels(int slot) {
        LabelIndex index = labels;
        return index == null ? Entry.NO_LABELS : index.labels(slot);
    }

    Entry entry(int slot) {
        Expiry times = expiry;
        return new Entry(table.value(slot), labels(slot), times == null ? Lifetimes.NEVER : times.freshUntil(slot));
    }

    /** Adds the newest entry. */
    void add(Write write, long now, int tick) {
        Key key = write.key();
        int slot = table.add(key);
        recency.add(slot);
        if (key.digest != 0) {
            digests = digests != null ? digests : new DigestIndex();
            digests.add(slot, key.digest);
        }
        setValue(slot, write, now, tick);
        order.added(slot, key.hash, write.weight(), write.loadNanos());
    }

    /** Gives the newest entry a new value. */
    void replace(int slot, Write write, long now, int tick) {
        forgetValue(slot);
        setValue(slot, write, now, tick);
        order.replaced(slot, write.weight(), write.loadNanos());
    }

    private void setValue(int slot, Write write, long now, int tick) {
        table.setValue(slot, write.value(), tick);
        totalWeight += write.weight();
        if (weights != null) {
            weights.set(slot, write.weight());
        }
        long deadline = write.deadline(now);
        if (expiry != null || deadline != Lifetimes.NEVER) {
            expiry = expiry != null ? expiry : new Expiry(lifetimes);
            expiry.add(slot, write.start(now), deadline, now);
        }
        long[] written = write.writer().labels();
        if (written.length > 0) {
            labels = labels != null ? labels : new LabelIndex();
            labels.add(
                    slot,
                    labels.hasRoomFor(written.length) ? written : write.writer().coarseLabels());
        }
        if (digests != null) {
            digests.setValue(slot, write.writer().valueDigest());
        }
    }

    private void forgetValue(int slot) {
        totalWeight -= weight(slot);
        if (expiry != null) {
            expiry.remove(slot);
        }
        if (labels != null) {
            labels.remove(slot);
        }
    }

    void promote(int slot, long now) {
        order.promoting(slot);
        recency.promote(slot);
        if (expiry != null) {
            expiry.use(slot, now);
        }
    }

    void remove(int slot, boolean victim) {
        order.removing(slot, table.hash(slot), victim);
        forgetValue(slot);
        recency.remove(slot);
        table.remove(slot);
        if (digests != null) {
            digests.remove(slot);
        }
    }

    /** Keeps at least half the slots held, which takes two steps for each removal at most. Slot numbers change. */
    void compact() {
        if (table.slots() <= 2 * size() + SPARE_SLOTS) {
            return;
        }
        while (table.slots() > 2 * size() + SPARE_SLOTS) {
            int to = table.dropLastSlot();
            if (to != 0) {
                move(table.slots(), to);
            }
        }
        truncate(table.slots());
    }

    private void move(int from, int to) {
        recency.move(from, to);
        order.moved(from, to);
        if (weights != null) {
            weights.set(to, weights.get(from));
        }
        if (expiry != null) {
            expiry.move(from, to);
        }
        if (labels != null) {
            labels.move(from, to);
        }
        if (digests != null) {
            digests.move(from, to);
        }
    }

    private void truncate(int slots) {
        table.truncate();
        recency.truncate(slots);
        order.truncate(slots);
        if (weights != null) {
            weights.truncate(slots);
        }
        if (expiry != null) {
            expiry.truncate(slots);
        }
        if (labels != null) {
            labels.truncate(slots);
        }
        if (digests != null) {
            digests.truncate(slots);
        }
    }
}
