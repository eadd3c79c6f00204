package dev.lru.core.internal;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Hashes and compares keys. The commonest key types are tested for first, which spares them a virtual call. */
final class Hashes {

    private static final int GOLDEN = 0x9E3779B9;
    private static final long GOLDEN_64 = 0x9E3779B97F4A7C15L;
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private Hashes() {}

    /** 31 bits from the key's {@code hashCode}. */
    static int of(Object key) {
        int code;
        if (key instanceof Long number) {
            code = number.hashCode();
        } else if (key instanceof String text) {
            code = text.hashCode();
        } else if (key == null) {
            throw new NullPointerException("A cache key cannot be null");
        } else {
            code = key.hashCode();
        }
        return (code * GOLDEN) >>> 1;
    }

    static boolean equal(Object key, Object held) {
        if (key instanceof Long number) {
            return number.equals(held);
        }
        return key instanceof String text ? text.equals(held) : key.equals(held);
    }

    /**
     * 64 seeded bits from the content of an immutable JDK key, so that keys of one {@code hashCode} differ. It is 0
     * for any other type, and runs no user code.
     */
    static long ofContent(Object key) {
        if (key instanceof String text) {
            long hash = SEED;
            for (int i = 0; i < text.length(); i++) {
                hash = mix(hash, text.charAt(i));
            }
            return mix(hash, text.length()) | 1;
        }
        if (key instanceof Long || key instanceof Integer) {
            return mix(mix(SEED, ((Number) key).longValue()), 0) | 1;
        }
        if (key instanceof UUID id) {
            return mix(mix(mix(SEED, id.getMostSignificantBits()), id.getLeastSignificantBits()), 0) | 1;
        }
        return 0;
    }

    private static long mix(long hash, long more) {
        long product = (hash ^ more) * GOLDEN_64;
        return product ^ (product >>> 29);
    }
}
