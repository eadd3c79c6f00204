package dev.lru.core.internal;

import dev.lru.core.internal.column.IntColumn;

/** Each slot's weight. The upper halves take no room until some weight needs one. */
final class Weights {

    private final IntColumn lower = new IntColumn();
    private final IntColumn upper = new IntColumn();

    long get(int slot) {
        return (long) upper.get(slot) << Integer.SIZE | Integer.toUnsignedLong(lower.get(slot));
    }

    void set(int slot, long weight) {
        lower.set(slot, (int) weight);
        int high = (int) (weight >>> Integer.SIZE);
        if (upper.get(slot) != high) {
            upper.set(slot, high);
        }
    }

    void truncate(int slots) {
        lower.truncate(slots);
        upper.truncate(slots);
    }
}
