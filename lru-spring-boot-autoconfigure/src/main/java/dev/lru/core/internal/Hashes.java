package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Hashes and compares keys. The commonest key types are tested for first, which spares them a virtual call. */
final class Hashes {

    private static final int GOLDEN = 0x9E3779B9;
    private static final long GOLDEN_64 = 0x9E3779B97F4A7C15L;
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    /** A number of up to this many bits, as most database ids are, fits whole into its hash, beside its type. */
    private static final int ID_BITS = 29;

    private static final int LONG_ID = 0b01;
    private static final int INTEGER_ID = 0b11;

    private Hashes() {}

    /** 31 bits, of which the high ones are the best spread. */
    static int of(Object key) {
        if (key instanceof Long number) {
            long value = number;
            return value >>> ID_BITS == 0 ? ofId((int) value, LONG_ID) : ofCode(Long.hashCode(value));
        }
        if (key instanceof String text) {
            return ofCode(text.hashCode());
        }
        if (key instanceof Integer number) {
            int value = number;
            return value >>> ID_BITS == 0 ? ofId(value, INTEGER_ID) : ofCode(value);
        }
        return ofCode(requireNonNull(key, "A cache key cannot be null").hashCode());
    }

    /** The hash of a key with this {@code hashCode}, unless it is an id. */
    static int ofCode(int code) {
        return ((code * GOLDEN) >>> 1) & ~1;
    }

    /** An odd multiplier maps the ids one to one. */
    private static int ofId(int id, int type) {
        return (((id * ((GOLDEN >>> (32 - ID_BITS)) | 1)) << 2) | type) & Integer.MAX_VALUE;
    }

    /** Whether no other key has this hash, so that the held key need not be fetched and compared. */
    static boolean identifies(int hash) {
        return (hash & 1) != 0;
    }

    static boolean equal(Object key, Object held) {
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

    /** Like {@link #ofContent}, but for other types it goes by the given hash. */
    static long fingerprint(Object key, int hash) {
        long content = identifies(hash) ? 0 : ofContent(key);
        return content != 0 ? content : mix(SEED, hash);
    }

    private static long mix(long hash, long more) {
        long product = (hash ^ more) * GOLDEN_64;
        return product ^ (product >>> 29);
    }
}
