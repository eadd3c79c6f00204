package dev.lru.invalidation;

import dev.lru.codec.KeyWalk;
import dev.lru.freshness.guard.Peers;
import java.util.Arrays;

/**
 * Reduces a key to 64 bits that are the same for equal keys in any JVM.
 *
 * <p>Two keys that share a digest cost an extra miss, whereas equal keys with different digests would leave a stale
 * value. Digests are part of the wire format: changing one needs a new {@link MessageFormat}.
 */
final class KeyDigest extends KeyWalk {

    /** The digest of a key with no stable form. */
    static final long NONE = Peers.NO_DIGEST;

    private KeyDigest() {}

    /** Returns the key's digest, or {@link #NONE}. Never throws. */
    static long of(Object key) {
        KeyDigest walk = new KeyDigest();
        long digest = walk.walk(key);
        if (!walk.isStable()) {
            return NONE;
        }
        return digest == NONE ? 1 : digest;
    }

    @Override
    protected long add(long digest, long word) {
        return mix(digest, word);
    }

    @Override
    protected long nest(long digest, long part) {
        return mix(digest, part);
    }

    @Override
    protected long nestInAnyOrder(long digest, long[] parts) {
        return mix(digest, Arrays.stream(parts).sum());
    }

    @Override
    protected long refine(long digest, String detail) {
        return digest;
    }

    @Override
    protected long open(int kind) {
        return mix(0, kind);
    }

    @Override
    protected long open(Class<?> type) {
        // Unlike a class's hash code, a string's is specified, and the JVM caches it.
        return mix(0, type.getName().hashCode());
    }

    @Override
    protected long text(long seed, String text) {
        int length = text.length();
        long digest = mix(seed, length);
        int i = 0;
        for (; i + 4 <= length; i += 4) {
            long word = text.charAt(i)
                    | (long) text.charAt(i + 1) << 16
                    | (long) text.charAt(i + 2) << 32
                    | (long) text.charAt(i + 3) << 48;
            digest = mix(digest, word);
        }
        long tail = 0;
        for (; i < length; i++) {
            tail = tail << 16 | text.charAt(i);
        }
        return mix(digest, tail);
    }

    /** Folds a word into a digest with SplitMix64's finaliser. The odd factor makes the order of the two matter. */
    private static long mix(long digest, long word) {
        long bits = digest * 0x9E3779B97F4A7C15L + word;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
