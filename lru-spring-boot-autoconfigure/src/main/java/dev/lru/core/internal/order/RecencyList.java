package dev.lru.core.internal.order;

/** Every entry of a cache, in the exact order of its last hit or write. */
public final class RecencyList extends SlotList {

    private static final int WIDTH = 3;
    private static final int USE = 2;

    private int size;

    /** Counts hits and writes, and may wrap. */
    private int uses;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping reads that are made only to fetch.
    private int fetched;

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
        int newest = newest();
        if (slot != newest) {
            join(older(slot), newer(slot));
            join(newest, slot);
            join(slot, 0);
        }
        cells.replace(WIDTH * slot + USE, ++uses);
    }

    /** Promotes each of these slots in turn. */
    public void promoteAll(int[] slots, int from, int to) {
        int[] page = cells.onlyPage();
        if (page != null) {
            promoteAllIn(page, slots, from, to);
            return;
        }
        // A long list is seldom in the processor's cache. Reading the rows first lets their fetches overlap.
        int sum = 0;
        for (int at = from; at < to; at++) {
            sum += older(slots[at]);
        }
        for (int at = from; at < to; at++) {
            sum += newer(older(slots[at])) + older(newer(slots[at]));
        }
        fetched = sum;
        for (int at = from; at < to; at++) {
            promote(slots[at]);
        }
    }

    /** The same steps on a bare array, with no page to find. Every hit pays for one round. */
    private void promoteAllIn(int[] page, int[] slots, int from, int to) {
        int newest = page[OLDER];
        int use = uses;
        for (int at = from; at < to; at++) {
            int slot = slots[at];
            if (slot != newest) {
                int older = page[WIDTH * slot + OLDER];
                int newer = page[WIDTH * slot + NEWER];
                page[WIDTH * older + NEWER] = newer;
                page[WIDTH * newer + OLDER] = older;
                page[WIDTH * newest + NEWER] = slot;
                page[WIDTH * slot + OLDER] = newest;
                newest = slot;
            }
            page[WIDTH * slot + USE] = ++use;
        }
        uses = use;
        join(newest, 0);
    }

    @Override
    public void move(int from, int to) {
        super.move(from, to);
        cells.replace(WIDTH * to + USE, cells.at(WIDTH * from + USE));
    }
}
