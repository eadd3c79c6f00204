package dev.lru.core.internal;

/**
 * A doubly linked list of slots in one int array, oldest first, in a ring through slot 0. Int links need no garbage
 * collector barriers, which is most of what moving a node costs.
 *
 * <p>Beside its links each slot has room for two numbers, which so share a cache line with them.
 */
final class SlotList {

    private static final int WIDTH = 4;
    private static final int OLDER = 0;
    private static final int NEWER = 1;
    private static final int USE = 2;
    private static final int TICK = 3;

    private final int[] cells;

    SlotList(int slots) {
        cells = new int[WIDTH * slots];
    }

    int slots() {
        return cells.length / WIDTH;
    }

    int oldest() {
        return newer(0);
    }

    private int older(int slot) {
        return cells[WIDTH * slot + OLDER];
    }

    int newer(int slot) {
        return cells[WIDTH * slot + NEWER];
    }

    void add(int slot) {
        int newest = cells[OLDER];
        cells[WIDTH * newest + NEWER] = slot;
        cells[WIDTH * slot + OLDER] = newest;
        cells[WIDTH * slot + NEWER] = 0;
        cells[OLDER] = slot;
    }

    void remove(int slot) {
        int older = older(slot);
        int newer = newer(slot);
        cells[WIDTH * older + NEWER] = newer;
        cells[WIDTH * newer + OLDER] = older;
    }

    /**
     * Removes and adds each slot of a run, stamping them with the numbers after the given one. Most hits are applied
     * here. The newest slot stays in a register, so that one move does not wait for the stores of the one before.
     */
    int moveRunToNewest(int[] run, int from, int to, int use) {
        int[] links = cells;
        int newest = links[OLDER];
        int at = from;
        for (; at < to && run[at] > 0; at++) {
            int slot = run[at];
            int older = links[WIDTH * slot + OLDER];
            int newer = links[WIDTH * slot + NEWER];
            links[WIDTH * older + NEWER] = newer;
            links[WIDTH * newer + OLDER] = older;
            int before = newer == 0 ? older : newest;
            links[WIDTH * before + NEWER] = slot;
            links[WIDTH * slot + OLDER] = before;
            links[WIDTH * slot + NEWER] = 0;
            links[WIDTH * slot + USE] = use + 1 + at - from;
            newest = slot;
        }
        links[OLDER] = newest;
        return at - from;
    }

    int use(int slot) {
        return cells[WIDTH * slot + USE];
    }

    void setUse(int slot, int use) {
        cells[WIDTH * slot + USE] = use;
    }

    int tick(int slot) {
        return cells[WIDTH * slot + TICK];
    }

    void setTick(int slot, int tick) {
        cells[WIDTH * slot + TICK] = tick;
    }

    /** Overwrites a list with the same number of slots. */
    void copyTo(SlotList copy) {
        System.arraycopy(cells, 0, copy.cells, 0, cells.length);
    }

    SlotList moved(Move move) {
        SlotList moved = new SlotList(move.slots());
        Move.Step step = (from, to) -> {
            moved.cells[WIDTH * to + OLDER] = move.target(older(from));
            moved.cells[WIDTH * to + NEWER] = move.target(newer(from));
            moved.setUse(to, use(from));
            moved.setTick(to, tick(from));
        };
        step.accept(0, 0);
        move.forEach(step);
        return moved;
    }
}
