package dev.lru.freshness;

import dev.lru.core.internal.Key;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/**
 * A label is 64 bits that stand for something which can be written: a key or a tag. Its high bits are the number of its
 * section, which is the key's cache, or 0 for tags. The rest is a fingerprint, so a collision costs a miss and no more.
 */
final class Labels {

    static final int TAGS = 0;
    static final int MOST_SECTIONS = 1 << 14;

    /** Past so many keys of one cache, a value depends on that cache as a whole. */
    private static final int MOST_KEYS = 1_000;

    /** Past so many tags, it goes with any tag. */
    private static final int MOST_TAGS = 10_000;

    /** Takes the place of both in a cache that has no room for more labels. */
    private static final int MOST_IF_COARSE = 16;

    private static final int SHIFT = 49;
    private static final long WHOLE = 1;
    private static final long SOME_KEY = 2;
    private static final long CLEAR = 3;
    private static final long FIRST_FINGERPRINT = 4;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private Labels() {}

    static long of(int section, long fingerprint) {
        return ((long) section << SHIFT) | Math.max(FIRST_FINGERPRINT, (fingerprint * GOLDEN) >>> (Long.SIZE - SHIFT));
    }

    /** Held by an entry that has read too much to remember. Every write in the section invalidates it. */
    static long whole(int section) {
        return ((long) section << SHIFT) | WHOLE;
    }

    /** Held beside the labels of a cache's keys. A clear or a predicate invalidates it, as neither names its keys. */
    static long someKey(int section) {
        return ((long) section << SHIFT) | SOME_KEY;
    }

    /** Written by a clear, and held by no entry. */
    static long clear(int section) {
        return ((long) section << SHIFT) | CLEAR;
    }

    static int section(long label) {
        return (int) (label >>> SHIFT);
    }

    static boolean isWhole(long label) {
        return label == whole(section(label));
    }

    /** The first so many labels, sorted and without repeats. A section that has too many gives way to its whole. */
    static long[] tidy(long[] labels, int size) {
        Arrays.sort(labels, 0, size);
        return reduce(labels, size, MOST_KEYS, MOST_TAGS);
    }

    static long[] coarse(long[] sorted) {
        return reduce(sorted, sorted.length, MOST_IF_COARSE, MOST_IF_COARSE);
    }

    private static long[] reduce(long[] sorted, int size, int mostKeys, int mostTags) {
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
            if (isWhole(kept[start]) || end - start > (section == TAGS ? mostTags : mostKeys + 1)) {
                kept[start] = whole(section);
                end = start + 1;
            }
        }
        return end == size ? kept : Arrays.copyOf(kept, end);
    }

    static long[] union(long[] labels, long[] more) {
        long[] both = Arrays.copyOf(labels, labels.length + more.length);
        System.arraycopy(more, 0, both, labels.length, more.length);
        return tidy(both, both.length);
    }

    static long[] without(long[] sorted, long label) {
        return Arrays.binarySearch(sorted, label) < 0
                ? sorted
                : Arrays.stream(sorted).filter(other -> other != label).toArray();
    }

    /** Spring's hash of several arguments collides often, and does not notice when one of them is changed. */
    static long fingerprint(Key key) {
        @Nullable Object[] parts = key.object() instanceof SimpleKey several ? SimpleKeys.argumentsOf(several) : null;
        if (parts == null) {
            return key.fingerprint();
        }
        long fingerprint = parts.length;
        for (Object part : parts) {
            long next = part == null || part.getClass().isArray()
                    ? Arrays.deepHashCode(new Object[] {part})
                    : Key.of(part).fingerprint();
            fingerprint = Long.rotateLeft(fingerprint * GOLDEN, 29) + next;
        }
        return fingerprint;
    }
}
