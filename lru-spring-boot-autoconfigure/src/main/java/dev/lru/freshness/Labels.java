package dev.lru.freshness;

import dev.lru.core.internal.Key;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ObjectUtils;

/**
 * A label is 64 bits that stand for something which can be written: a key or a tag. Its high bits are the number of its
 * section, which is the key's cache, or 0 for tags. The rest is a fingerprint, so a collision costs a miss and no more.
 */
final class Labels {

    static final int TAGS = 0;
    static final int MOST_SECTIONS = 1 << 14;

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

    /** Spring's hash of several arguments collides often, and does not notice when one of them is changed. */
    static long fingerprint(Key key) {
        @Nullable Object[] parts = key.object() instanceof SimpleKey several ? SimpleKeys.argumentsOf(several) : null;
        if (parts == null) {
            return key.fingerprint();
        }
        long fingerprint = parts.length;
        for (Object part : parts) {
            long next = part == null || part.getClass().isArray()
                    ? ObjectUtils.nullSafeHashCode(part)
                    : Key.of(part).fingerprint();
            fingerprint = Long.rotateLeft(fingerprint * GOLDEN, 29) + next;
        }
        return fingerprint;
    }
}
