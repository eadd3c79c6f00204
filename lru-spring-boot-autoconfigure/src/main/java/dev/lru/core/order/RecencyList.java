package dev.lru.core.order;

/** Every entry of a cache, in the exact order of its last hit or write. */
public final class RecencyList extends SlotList {

    private static final int WIDTH = 3;
    private static final int USE = 2;

    private int size;

    /** Counts hits and writes, and may wrap. */
    private int uses;

    public RecencyList() {
        super(WIDTH);
    }

    public int size() {
        return size;
    }

    /** The hits and writes since this entry's last one, to be compared as an unsigned number. */
    public int sinceUse(int slot) {
        return uses - cells.at(WIDTH * slot + USE);
    }

    @Override
    public void add(int slot) {
        super.add(slot);
        cells.replace(WIDTH * slot + USE, ++uses);
        size++;
    }

    @Override
    public void remove(int slot) {
        super.remove(slot);
        size--;
    }

    public void promote(int slot) {
        join(promote(slot, newest(), ++uses), 0);
    }

    /** Promotes each of these slots in turn. */
    public void promoteAll(int[] slots, int from, int to) {
        int newest = newest();
        int use = uses;
        for (int at = from; at < to; at++) {
            newest = promote(slots[at], newest, ++use);
        }
        uses = use;
        join(newest, 0);
    }

    /** Leaves the list open at its newest end, which a run of hits then closes only once. Returns the slot. */
    private int promote(int slot, int newest, int use) {
        if (slot != newest) {
            join(older(slot), newer(slot));
            join(newest, slot);
        }
        cells.replace(WIDTH * slot + USE, use);
        return slot;
    }

    @Override
    public void move(int from, int to) {
        super.move(from, to);
        cells.replace(WIDTH * to + USE, cells.at(WIDTH * from + USE));
    }
}
