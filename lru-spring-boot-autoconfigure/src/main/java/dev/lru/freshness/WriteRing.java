package dev.lru.freshness;

import dev.lru.core.internal.column.IntColumn;
import java.util.Arrays;

/**
 * The {@link Journal}'s latest writes, oldest overwritten first. Most questions concern only the last few, so a write is
 * indexed by its label only when one reaches further back. Guarded by the journal.
 */
final class WriteRing {

    private static final int LENGTH = 65_536;
    private static final int SEARCHED_WITHOUT_INDEX = 16;
    private static final int BUCKETS = 16_384;

    /** A write is its label, its moment with its change in the low bits, and its writer. */
    private static final int WIDTH = 3;

    private static final int CHANGE_BITS = 2;

    private long[] writes = {};

    /** Writes of one bucket are chained, newest first. A link counts from 1, and may lead to a newer write. */
    private final IntColumn links = new IntColumn();

    private final IntColumn buckets = new IntColumn();
    private long added;
    private long indexed;

    boolean isFull() {
        return added >= LENGTH;
    }

    /** The place of the write that the next one overwrites, once the ring is full. */
    int oldest() {
        return place(added);
    }

    long label(int at) {
        return writes[WIDTH * at];
    }

    long moment(int at) {
        return writes[WIDTH * at + 1] >>> CHANGE_BITS;
    }

    int change(int at) {
        return (int) writes[WIDTH * at + 1] & ((1 << CHANGE_BITS) - 1);
    }

    long writer(int at) {
        return writes[WIDTH * at + 2];
    }

    void add(long label, long moment, long writer, int change) {
        int at = place(added);
        if (WIDTH * at == writes.length) {
            writes = Arrays.copyOf(writes, Math.max(WIDTH * SEARCHED_WITHOUT_INDEX, 2 * writes.length));
        }
        writes[WIDTH * at] = label;
        writes[WIDTH * at + 1] = (moment << CHANGE_BITS) | change;
        writes[WIDTH * at + 2] = writer;
        added++;
    }

    /** Whether it has such a change to the label, or a greater one, after that moment and not by the excused writer. */
    boolean holds(long label, long since, long excused, int least) {
        for (long number = added - 1; number >= added - SEARCHED_WITHOUT_INDEX; number--) {
            if (number < 0 || moment(place(number)) <= since) {
                return false;
            }
            if (matches(place(number), label, excused, least)) {
                return true;
            }
        }
        index();
        long newer = Moments.NEVER;
        for (int at = buckets.get(bucket(label)) - 1; at >= 0; at = links.get(at) - 1) {
            if (moment(at) <= since || moment(at) >= newer) {
                return false;
            }
            if (matches(at, label, excused, least)) {
                return true;
            }
            newer = moment(at);
        }
        return false;
    }

    private boolean matches(int at, long label, long excused, int least) {
        return label(at) == label && (writer(at) != excused || excused == Journal.NOBODY) && change(at) >= least;
    }

    private void index() {
        for (indexed = Math.max(indexed, added - LENGTH); indexed < added; indexed++) {
            int at = place(indexed);
            int bucket = bucket(label(at));
            links.set(at, buckets.get(bucket));
            buckets.set(bucket, at + 1);
        }
    }

    private static int place(long number) {
        return (int) number & (LENGTH - 1);
    }

    private static int bucket(long label) {
        return (int) label & (BUCKETS - 1);
    }
}
