package dev.lru.core.internal.order;

import dev.lru.core.internal.column.IntColumn;
import java.util.function.IntUnaryOperator;

/**
 * A doubly linked list of slots, oldest first. Slots count from 1, and 0 means none. Int links need no garbage
 * collector barriers, which is most of what moving a node costs.
 */
public class SlotList {

    private static final int OLDER = 0;
    private static final int NEWER = 1;

    final IntColumn cells = new IntColumn();
    private final int width;

    public SlotList() {
        this(2);
    }

    /** A subclass keeps its own numbers after each slot's two links, on the same cache line. */
    SlotList(int width) {
        this.width = width;
    }

    public final int oldest() {
        return newer(0);
    }

    public final int newest() {
        return older(0);
    }

    public final int older(int slot) {
        return cells.get(width * slot + OLDER);
    }

    public final int newer(int slot) {
        return cells.get(width * slot + NEWER);
    }

    public void add(int slot) {
        join(newest(), slot);
        join(slot, 0);
    }

    public void remove(int slot) {
        join(older(slot), newer(slot));
    }

    /** Gives a listed slot's place to one that is not listed. */
    public void move(int from, int to) {
        int newer = newer(from);
        join(older(from), to);
        join(to, newer);
    }

    /** {@link #newer} as it is now. */
    public final IntUnaryOperator copyOfNewer() {
        IntColumn copy = new IntColumn();
        cells.copyTo(copy);
        return slot -> copy.get(width * slot + NEWER);
    }

    public final void truncate(int slots) {
        cells.truncate(width * slots);
    }

    private void join(int older, int newer) {
        cells.set(width * older + NEWER, newer);
        cells.set(width * newer + OLDER, older);
    }
}
