package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * Finds slots by a hash, in open-addressed cells that hold both. Slots count from 1, and 0 means none. A large index is
 * many segments that each grow by themselves, so that no step rehashes more than a sliver.
 */
final class HashIndex {

    /** Tells the slot that is wanted from others of the same hash. */
    interface Matcher<T> {
        boolean matches(int slot, T wanted);
    }

    private static final int SEGMENTS = 256;
    private static final int SPLIT_AT = 16_384;
    private static final int SHORTEST = 8;

    /** Up to so many entries in all, spare cells cost little and keep searches short. */
    private static final int SMALL = 65_536;

    private static final int MOST_OF_ONE_HASH = 8;

    /** Chance alone never makes a run of cells this long. */
    private static final int LONGEST_RUN = 1_024;

    private long[][] segments = {new long[SHORTEST]};
    /** The segment, while there is only one. */
    private long @Nullable [] only = segments[0];

    private int[] sizes = {0};
    private int size;

    /** The first slot that has this hash. It is nearly always the only one. */
    int first(int hash) {
        long[] cells = only;
        if (cells != null) {
            return first(hash, cells, home(hash, 1, cells));
        }
        long[][] all = segments;
        cells = all[segment(hash, all.length)];
        return first(hash, cells, home(hash, all.length, cells));
    }

    private static int first(int hash, long[] cells, int home) {
        int at = home;
        long cell = cells[at];
        while (hashOf(cell) != hash && cell != 0) {
            at = next(at, cells);
            cell = cells[at];
        }
        return (int) cell;
    }

    <T> int find(int hash, T wanted, Matcher<T> matcher) {
        long[][] all = segments;
        long[] cells = all[segment(hash, all.length)];
        for (int at = home(hash, all.length, cells); cells[at] != 0; at = next(at, cells)) {
            long cell = cells[at];
            if (hashOf(cell) == hash && matcher.matches((int) cell, wanted)) {
                return (int) cell;
            }
        }
        return 0;
    }

    /** Returns false, and adds nothing, if one more slot under this hash would make searches slow. */
    boolean addUnlessCrowded(int hash, int slot) {
        int segment = segment(hash, segments.length);
        long[] cells = segments[segment];
        int same = 0;
        int run = 0;
        int at = home(hash, segments.length, cells);
        for (; cells[at] != 0; at = next(at, cells)) {
            if (++run == LONGEST_RUN || (hashOf(cells[at]) == hash && ++same == MOST_OF_ONE_HASH)) {
                return false;
            }
        }
        cells[at] = cell(hash, slot);
        added(segment);
        return true;
    }

    void add(int hash, int slot) {
        int segment = segment(hash, segments.length);
        place(cell(hash, slot), segments[segment]);
        added(segment);
    }

    private void added(int segment) {
        growIfDense(segment);
        if (++size == SPLIT_AT && segments.length == 1) {
            divideInto(SEGMENTS);
        }
    }

    private void growIfDense(int segment) {
        int held = ++sizes[segment];
        if (isSmall(held) ? 2 * held > segments[segment].length : 4L * held > 3L * segments[segment].length) {
            refit(segment);
        }
    }

    /** Goes by the hash that was added, so a key that has since been changed is still found. */
    void remove(int hash, int slot) {
        int count = segments.length;
        int segment = segment(hash, count);
        long[] cells = segments[segment];
        int gap = position(hash, slot, cells);
        // Later cells of the run close the gap, unless that would put one before its home.
        for (int at = next(gap, cells); cells[at] != 0; at = next(at, cells)) {
            int home = home(hashOf(cells[at]), count, cells);
            if (gap < at ? home <= gap || home > at : home <= gap && home > at) {
                cells[gap] = cells[at];
                gap = at;
            }
        }
        cells[gap] = 0;
        if (8L * (--sizes[segment] + SHORTEST) < cells.length) {
            refit(segment);
        }
        if (--size < SPLIT_AT / 8 && count > 1) {
            divideInto(1);
        }
    }

    void move(int hash, int from, int to) {
        long[] cells = segments[segment(hash, segments.length)];
        cells[position(hash, from, cells)] = cell(hash, to);
    }

    int size() {
        return size;
    }

    private int position(int hash, int slot, long[] cells) {
        long wanted = cell(hash, slot);
        int at = home(hash, segments.length, cells);
        for (; cells[at] != wanted; at = next(at, cells)) {
            if (cells[at] == 0) {
                throw new IllegalStateException("Slot " + slot + " is not in the index");
            }
        }
        return at;
    }

    private boolean isSmall(int segmentSize) {
        return segmentSize <= SMALL / segments.length;
    }

    /** A large segment is between 62% and 75% full, which is 11 to 13 bytes an entry. */
    private void refit(int segment) {
        int held = sizes[segment];
        long[] cells = new long[SHORTEST + (isSmall(held) ? 3 * held : held + (int) (held * 0.6))];
        for (long cell : segments[segment]) {
            if (cell != 0) {
                place(cell, cells);
            }
        }
        segments[segment] = cells;
        only = segments.length == 1 ? cells : null;
    }

    private void divideInto(int count) {
        long[][] old = segments;
        long[][] parts = new long[count][SHORTEST + 3 * size / count];
        sizes = new int[count];
        segments = parts;
        only = count == 1 ? parts[0] : null;
        for (long[] cells : old) {
            for (long cell : cells) {
                if (cell != 0) {
                    int segment = segment(hashOf(cell), count);
                    place(cell, parts[segment]);
                    growIfDense(segment);
                }
            }
        }
    }

    private void place(long cell, long[] cells) {
        int at = home(hashOf(cell), segments.length, cells);
        while (cells[at] != 0) {
            at = next(at, cells);
        }
        cells[at] = cell;
    }

    /** The hash's high bits choose the segment, and the next ones the cell. Its sign plays no part. */
    private static int segment(int hash, int segments) {
        return (int) (((long) (hash & Integer.MAX_VALUE) * segments) >>> 31);
    }

    private static int home(int hash, int segments, long[] cells) {
        return (int) (((long) ((hash * segments) & Integer.MAX_VALUE) * cells.length) >>> 31);
    }

    private static int next(int at, long[] cells) {
        return at + 1 == cells.length ? 0 : at + 1;
    }

    private static long cell(int hash, int slot) {
        return ((long) hash << 32) | slot;
    }

    private static int hashOf(long cell) {
        return (int) (cell >>> 32);
    }
}
