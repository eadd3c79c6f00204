package dev.lru.freshness.ledger;

import java.util.Arrays;

/**
 * A label is 64 bits that stand for something which can be written, such as a key or a tag. Its high bits are its
 * section, which is a hash of the cache's or the table's name, or 0 for tags. The rest is a fingerprint. So a label that is made from a
 * digest is the same in every JVM, and a collision costs a miss and no more.
 */
public final class Labels {

    public static final int TAGS = 0;

    /** Stands for all tables. The sections above it are those of single tables, and no cache has one of them. */
    public static final int ANY_TABLE = 1 << 23;

    /** Past so many labels of one section, a value depends on that section as a whole. */
    private static final int MOST = 10_000;

    /** Takes the place of that limit in a cache that has no room for more labels. */
    private static final int MOST_IF_COARSE = 16;

    private static final int SHIFT = 40;
    private static final long WHOLE = 1;
    private static final long SOME_KEY = 2;
    private static final long CLEAR = 3;
    private static final long FIRST_FINGERPRINT = 4;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private Labels() {}

    public static int sectionOf(String cacheName) {
        long hash = 0;
        for (int i = 0; i < cacheName.length(); i++) {
            hash = hash(hash + cacheName.charAt(i));
        }
        return Math.max(1, (int) (hash >>> (SHIFT + 1)));
    }

    public static int sectionOfTable(String name) {
        return ANY_TABLE | sectionOf(name);
    }

    public static boolean isOfTable(long label) {
        return section(label) >= ANY_TABLE;
    }

    public static long of(int section, long fingerprint) {
        return ((long) section << SHIFT) | Math.max(FIRST_FINGERPRINT, hash(fingerprint) >>> (Long.SIZE - SHIFT));
    }

    /** Held by an entry that has read too much to remember. Every write in the section invalidates that entry. */
    public static long whole(int section) {
        return ((long) section << SHIFT) | WHOLE;
    }

    public static long wholeOf(long label) {
        return whole(section(label));
    }

    /** Held beside the labels of a cache's keys. A clear or a predicate writes it, as neither names its keys. */
    public static long someKey(int section) {
        return ((long) section << SHIFT) | SOME_KEY;
    }

    /** Written by a clear, and held by no entry. */
    public static long clear(int section) {
        return ((long) section << SHIFT) | CLEAR;
    }

    public static int section(long label) {
        return (int) (label >>> SHIFT);
    }

    /** Spreads the bits, one to one. */
    public static long hash(long bits) {
        long product = (bits ^ (bits >>> 32)) * GOLDEN;
        return product ^ (product >>> 29);
    }

    /** The first so many labels, sorted and without repeats. A section that has too many gives way to its whole. */
    public static long[] tidy(long[] labels, int size) {
        Arrays.sort(labels, 0, size);
        return reduce(labels, size, MOST);
    }

    public static long[] coarse(long[] sorted) {
        return reduce(sorted, sorted.length, MOST_IF_COARSE);
    }

    public static long[] union(long[] labels, long[] more) {
        long[] both = Arrays.copyOf(labels, labels.length + more.length);
        System.arraycopy(more, 0, both, labels.length, more.length);
        return tidy(both, both.length);
    }

    private static long[] reduce(long[] sorted, int size, int most) {
        long[] kept = new long[size];
        int end = 0;
        for (int from = 0; from < size; ) {
            int section = section(sorted[from]);
            int start = end;
            for (; from < size && section(sorted[from]) == section; from++) {
                if (end == start || kept[end - 1] != sorted[from]) {
                    kept[end++] = sorted[from];
                }
            }
            // A cache's keys come with its someKey.
            if (kept[start] == whole(section) || end - start > (section == TAGS ? most : most + 1)) {
                kept[start] = whole(section);
                end = start + 1;
            }
        }
        return end == size ? kept : Arrays.copyOf(kept, end);
    }
}
