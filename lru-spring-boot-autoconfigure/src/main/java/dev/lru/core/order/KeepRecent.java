package dev.lru.core.order;

import java.math.BigDecimal;

/**
 * How many of a cache's newest entries are never evicted: a share of the entries held, or a number, whichever is more.
 */
public record KeepRecent(double share, int entries) {

    /** Exact LRU. */
    public static final KeepRecent ALL = share(1);

    public KeepRecent {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("The keep-recent share must be from 0 to 1, but is " + share);
        }
        if (entries < 0) {
            throw new IllegalArgumentException("The keep-recent number cannot be negative, but is " + entries);
        }
    }

    public static KeepRecent share(double share) {
        return new KeepRecent(share, 0);
    }

    public static KeepRecent entries(int entries) {
        return new KeepRecent(0, entries);
    }

    /** Whether the oldest entry always goes first. */
    public boolean isAll() {
        return share == 1;
    }

    /** How many of these entries are kept. The newest always is. */
    public int keptOf(int size) {
        return Math.min(size, Math.max(Math.max(1, entries), (int) Math.ceil(share * size)));
    }

    /** As the setting is written. */
    @Override
    public String toString() {
        return entries > 0
                ? String.valueOf(entries)
                : BigDecimal.valueOf(share)
                                .movePointRight(2)
                                .stripTrailingZeros()
                                .toPlainString() + "%";
    }

    /** The order for a list that is still empty. */
    public EvictionOrder orderOver(RecencyList list) {
        return isAll() ? list::oldest : new LearnedOrder(list, this);
    }
}
