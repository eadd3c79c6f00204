package dev.lru.core.internal;

import dev.lru.core.internal.column.IntColumn;
import org.jspecify.annotations.Nullable;

/** Each slot's weight. The upper halves take no room until some weight needs one. */
final class Weights {

    private final IntColumn lower = new IntColumn();
    private @Nullable IntColumn upper;

    long get(int slot) {
        long low = Integer.toUnsignedLong(lower.get(slot));
        return upper == null ? low : (long) upper.get(slot) << Integer.SIZE | low;
    }

    void set(int slot, long weight) {
        lower.set(slot, (int) weight);
        int high = (int) (weight >>> Integer.SIZE);
        if (upper != null || high != 0) {
            upper = upper != null ? upper : new IntColumn();
            upper.set(slot, high);
        }
    }

    void truncate(int slots) {
        lower.truncate(slots);
        if (upper != null) {
            upper.truncate(slots);
        }
    }
}
