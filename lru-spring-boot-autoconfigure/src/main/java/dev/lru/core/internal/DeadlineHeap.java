package dev.lru.core.internal;

/** Slots in a binary heap, earliest deadline first, from which any slot can be removed. */
final class DeadlineHeap {

    private final long[] deadlines;

    /** Slots by position, from 1. */
    private final int[] heap;

    /** Positions by slot, or 0. */
    private final int[] positions;

    private int size;

    /** A slot's deadline must not change while it is in the heap. */
    DeadlineHeap(long[] deadlines) {
        this.deadlines = deadlines;
        heap = new int[deadlines.length];
        positions = new int[deadlines.length];
    }

    /** The slot with the earliest deadline, or 0. */
    int earliest() {
        return size == 0 ? 0 : heap[1];
    }

    void add(int slot) {
        settle(slot, ++size);
    }

    /** Returns whether the slot was in the heap. */
    boolean remove(int slot) {
        int position = positions[slot];
        if (position == 0) {
            return false;
        }
        positions[slot] = 0;
        int last = heap[size--];
        if (last != slot) {
            settle(last, position);
        }
        return true;
    }

    DeadlineHeap moved(Move move, long[] movedDeadlines) {
        DeadlineHeap moved = new DeadlineHeap(movedDeadlines);
        moved.size = size;
        for (int position = 1; position <= size; position++) {
            moved.place(move.target(heap[position]), position);
        }
        return moved;
    }

    private void settle(int slot, int vacancy) {
        long deadline = deadlines[slot];
        int position = vacancy;
        while (position > 1 && deadlineAt(position / 2) > deadline) {
            place(heap[position / 2], position);
            position /= 2;
        }
        for (int child = 2 * position; child <= size; child = 2 * position) {
            int earlier = child < size && deadlineAt(child + 1) < deadlineAt(child) ? child + 1 : child;
            if (deadlineAt(earlier) >= deadline) {
                break;
            }
            place(heap[earlier], position);
            position = earlier;
        }
        place(slot, position);
    }

    private long deadlineAt(int position) {
        return deadlines[heap[position]];
    }

    private void place(int slot, int position) {
        heap[position] = slot;
        positions[slot] = position;
    }
}
