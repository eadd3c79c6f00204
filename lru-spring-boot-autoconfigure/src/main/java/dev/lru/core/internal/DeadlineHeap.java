package dev.lru.core.internal;

import dev.lru.core.internal.column.IntColumn;
import dev.lru.core.internal.column.LongColumn;

/** Slots in a binary heap, earliest deadline first, from which any slot can be removed. */
final class DeadlineHeap {

    private final LongColumn deadlines;

    /** Slots by position, from 1. */
    private final IntColumn heap = new IntColumn();

    /** Positions by slot, or 0. */
    private final IntColumn positions = new IntColumn();

    private int size;

    /** A slot's deadline must not change while it is in the heap. */
    DeadlineHeap(LongColumn deadlines) {
        this.deadlines = deadlines;
    }

    /** The slot with the earliest deadline, or 0. */
    int earliest() {
        return size == 0 ? 0 : heap.get(1);
    }

    void add(int slot) {
        settle(slot, ++size);
    }

    /** Returns whether the slot was in the heap. */
    boolean remove(int slot) {
        int position = takePosition(slot);
        if (position != 0) {
            int last = heap.get(size--);
            if (last != slot) {
                settle(last, position);
            }
        }
        return position != 0;
    }

    /** Returns whether the slot was in the heap. */
    boolean move(int from, int to) {
        int position = takePosition(from);
        if (position != 0) {
            place(to, position);
        }
        return position != 0;
    }

    void truncate(int slots) {
        heap.truncate(slots);
        positions.truncate(slots);
    }

    private int takePosition(int slot) {
        int position = positions.get(slot);
        if (position != 0) {
            positions.set(slot, 0);
        }
        return position;
    }

    private void settle(int slot, int vacancy) {
        long deadline = deadlines.get(slot);
        int position = vacancy;
        while (position > 1 && deadlineAt(position / 2) > deadline) {
            place(heap.get(position / 2), position);
            position /= 2;
        }
        for (int child = 2 * position; child <= size; child = 2 * position) {
            int earlier = child < size && deadlineAt(child + 1) < deadlineAt(child) ? child + 1 : child;
            if (deadlineAt(earlier) >= deadline) {
                break;
            }
            place(heap.get(earlier), position);
            position = earlier;
        }
        place(slot, position);
    }

    private long deadlineAt(int position) {
        return deadlines.get(heap.get(position));
    }

    private void place(int slot, int position) {
        heap.set(position, slot);
        positions.set(slot, position);
    }
}
