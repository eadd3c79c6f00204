package dev.lru.core.order;

import dev.lru.core.internal.column.IntColumn;
import java.util.function.IntUnaryOperator;

/**
 * A doubly linked list of slots, oldest first. Slots count from 1, and 0 means none. Int links need no garbage
 * collector barriers, which is most of what moving a node costs.
 */
public class SlotList {

    static final int OLDER = 0;
    static final int NEWER = 1;

    final IntColumn cells = new IntColumn();
    private final int width;

    public SlotList() {
        this(2);
    }

    /** A subclass keeps its own numbers after each slot's two links, on the same cache line. */
    SlotList(int width) {
        this.width = width;
        makeRoom(0);
    }

    public final int oldest() {
        return newer(0);
    }

    public final int newest() {
        return older(0);
    }

    public final int older(int slot) {
        return cells.at(width * slot + OLDER);
    }

    public final int newer(int slot) {
        return cells.at(width * slot + NEWER);
    }

    public void add(int slot) {
        makeRoom(slot);
        join(newest(), slot);
        join(slot, 0);
    }

    public void remove(int slot) {
        join(older(slot), newer(slot));
    }

    /** Gives a listed slot's place to one that is not listed. */
    public void move(int from, int to) {
        makeRoom(to);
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

    final void join(int older, int newer) {
        cells.replace(width * older + NEWER, newer);
        cells.replace(width * newer + OLDER, older);
    }

    /** A slot's numbers may lie in two pages. */
    private void makeRoom(int slot) {
        cells.set(width * slot, 0);
        cells.set(width * slot + width - 1, 0);
    }
}
