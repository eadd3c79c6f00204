package dev.lru.core.internal.order;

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
        return uses - cells.get(WIDTH * slot + USE);
    }

    @Override
    public void add(int slot) {
        super.add(slot);
        cells.set(WIDTH * slot + USE, ++uses);
        size++;
    }

    @Override
    public void remove(int slot) {
        super.remove(slot);
        size--;
    }

    public void promote(int slot) {
        remove(slot);
        add(slot);
    }

    @Override
    public void move(int from, int to) {
        super.move(from, to);
        cells.set(WIDTH * to + USE, cells.get(WIDTH * from + USE));
    }
}
