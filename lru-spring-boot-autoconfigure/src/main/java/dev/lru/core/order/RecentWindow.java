package dev.lru.core.order;

import dev.lru.core.internal.column.IntColumn;

/**
 * Marks the newest entries of a list, as many as {@link KeepRecent} says. It is told of each change as an
 * {@link EvictionOrder} is, and moves its border by one entry at most.
 */
final class RecentWindow {

    private final RecencyList list;
    private final KeepRecent keepRecent;
    private final IntColumn marks = new IntColumn();
    private int size;

    /** The oldest slot inside. */
    private int border;

    RecentWindow(RecencyList list, KeepRecent keepRecent) {
        this.list = list;
        this.keepRecent = keepRecent;
    }

    boolean contains(int slot) {
        return (marks.get(slot >>> 5) & (1 << slot)) != 0;
    }

    /** The newest slot outside, or 0. */
    int lastToLeave() {
        return list.older(border);
    }

    void added(int slot) {
        flip(slot);
        if (size == keepRecent.keptOf(list.size())) {
            releaseBorder();
        } else if (size++ == 0) {
            border = slot;
        }
    }

    void promoting(int slot) {
        if (!contains(slot)) {
            flip(slot);
            releaseBorder();
        } else if (slot == border) {
            border = list.newer(slot);
        }
        if (size == 1) {
            border = slot;
        }
    }

    void removing(int slot) {
        if (size > keepRecent.keptOf(list.size() - 1)) {
            size--;
            if (slot == border || !contains(slot)) {
                releaseBorder();
            } else {
                flip(slot);
            }
        } else if (contains(slot)) {
            flip(slot);
            border = lastToLeave();
            flip(border);
        }
    }

    void moved(int from, int to) {
        if (contains(from)) {
            flip(from);
            flip(to);
        }
        if (border == from) {
            border = to;
        }
    }

    void truncate(int slots) {
        marks.truncate((slots >>> 5) + 1);
    }

    private void releaseBorder() {
        flip(border);
        border = list.newer(border);
    }

    private void flip(int slot) {
        marks.set(slot >>> 5, marks.get(slot >>> 5) ^ (1 << slot));
    }
}
