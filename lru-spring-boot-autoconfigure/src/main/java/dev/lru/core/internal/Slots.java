package dev.lru.core.internal;

import dev.lru.core.order.EvictionOrder;
import dev.lru.core.order.RecencyList;
import java.util.function.IntToLongFunction;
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
    private final boolean hasWeigher;
    private final boolean learns;

    /** A weigher's weights, or else the bytes that a memory budget counts. */
    private @Nullable Weights weights;

    private long totalWeight;

    Slots(Settings<?, ?> settings, boolean countsBytes) {
        hasWeigher = settings.weigher() != null;
        learns = !settings.keepRecent().isAll();
        lifetimes = settings.lifetimes();

        order = settings.keepRecent().orderOver(recency);
        expiry = lifetimes.usesTime() ? new Expiry(lifetimes) : null;
        weights = hasWeigher || countsBytes ? new Weights() : null;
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

    boolean hasWeights() {
        return weights != null;
    }

    /** A weight as the eviction order and the application know it, for whom a memory budget changes no weight. */
    long declared(long weight) {
        return hasWeigher ? weight : 1;
    }

    /** From now on weighs by bytes. Takes time in proportion to the entries, of which a new cache has none. */
    void countBytes(IntToLongFunction bytesOfSlot) {
        weights = new Weights();
        totalWeight = 0;
        for (int slot = recency.oldest(); slot != 0; slot = recency.newer(slot)) {
            setWeight(slot, bytesOfSlot.applyAsLong(slot));
        }
    }

    void stopCountingBytes() {
        weights = null;
        totalWeight = size();
    }

    long[] labels(int slot) {
        LabelIndex index = labels;
        return index == null ? Entry.NO_LABELS : index.labels(slot);
    }

    Entry entry(int slot) {
        Expiry times = expiry;
        return new Entry(
                table.value(slot),
                labels(slot),
                times == null ? Lifetimes.NEVER : times.freshUntil(slot),
                table.held(slot) == Table.NO_ROW);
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
        order.added(slot, key.hash, declared(write.weight()), write.loadNanos());
    }

    /** Gives the newest entry a new value. */
    void replace(int slot, Write write, long now, int tick) {
        forgetValue(slot);
        setValue(slot, write, now, tick);
        order.replaced(slot, declared(write.weight()), write.loadNanos());
    }

    private void setValue(int slot, Write write, long now, int tick) {
        table.setValue(slot, write.kind() == Write.Kind.NO_ROW ? Table.NO_ROW : write.value(), tick);
        long deadline = write.deadline(now);
        if (expiry != null || deadline != Lifetimes.NEVER) {
            expiry = expiry != null ? expiry : new Expiry(lifetimes);
            expiry.add(slot, write.start(now), deadline, now);
        }
        long[] written = write.guard().labels();
        if (written.length > 0) {
            labels = labels != null ? labels : new LabelIndex();
            labels.add(
                    slot,
                    labels.hasRoomFor(written.length) ? written : write.guard().coarseLabels());
        }
        setWeight(slot, write.weight());
    }

    private void setWeight(int slot, long written) {
        if (weights == null) {
            totalWeight++;
        } else {
            long weight = hasWeigher ? written : written + bookkeeping(slot);
            weights.set(slot, weight);
            totalWeight += weight;
        }
    }

    private long bookkeeping(int slot) {
        long labelCount = labels(slot).length;
        return Bookkeeping.ENTRY
                + (learns ? Bookkeeping.LEARNED_ORDER : 0)
                + (expiry == null ? 0 : Bookkeeping.EXPIRY)
                + (digests == null ? 0 : Bookkeeping.DIGESTS)
                + (labelCount == 0
                        ? 0
                        : Bookkeeping.LABELS
                                + labelCount
                                        * (labelCount > LabelIndex.MOST_LINKED ? Long.BYTES : Bookkeeping.EACH_LABEL));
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

    void promoteAll(int[] run, int from, int to, long now) {
        if (learns || lifetimes.countsIdleTime()) {
            for (int at = from; at < to; at++) {
                promote(run[at], now);
            }
        } else {
            recency.promoteAll(run, from, to);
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
