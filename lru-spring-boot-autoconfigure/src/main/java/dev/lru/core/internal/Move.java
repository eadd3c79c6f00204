package dev.lru.core.internal;

/** Renumbers the held slots from 1 with no gaps, for a move into larger or smaller arrays. */
final class Move {

    interface Step {
        void accept(int from, int to);
    }

    private final int[] targets;
    private final int slots;

    Move(Table table, int slotsInUse, int slots) {
        this.slots = slots;
        targets = new int[slotsInUse];
        int next = 1;
        for (int slot = 1; slot < slotsInUse; slot++) {
            if (table.isHeld(slot)) {
                targets[slot] = next++;
            }
        }
    }

    /** How many slots the new arrays have. */
    int slots() {
        return slots;
    }

    /** A held slot's new number. 0 stays 0. */
    int target(int slot) {
        return targets[slot];
    }

    void forEach(Step step) {
        for (int slot = 1; slot < targets.length; slot++) {
            if (targets[slot] != 0) {
                step.accept(slot, targets[slot]);
            }
        }
    }

    long[] of(long[] bySlot) {
        long[] moved = new long[slots];
        forEach((from, to) -> moved[to] = bySlot[from]);
        return moved;
    }
}
