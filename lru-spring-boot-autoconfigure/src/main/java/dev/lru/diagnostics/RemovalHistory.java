package dev.lru.diagnostics;

import dev.lru.core.internal.RemovalReason;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** The latest removals from one cache, in a ring that holds a digest of each key's text and never the key. */
final class RemovalHistory {

    static final int LENGTH = 16_384;

    private static final RemovalReason[] CAUSES = RemovalReason.values();

    private final IntToLongFunction nanosSinceTick;
    private long[] digests = {};
    private int[] ticks = {};
    private byte[] causes = {};
    private long added;

    RemovalHistory(IntToLongFunction nanosSinceTick) {
        this.nanosSinceTick = nanosSinceTick;
    }

    @SuppressWarnings("EnumOrdinal") // never leaves this object
    void add(Object key, RemovalReason cause, int tick) {
        long digest = KeyText.digest(KeyText.of(key));
        synchronized (this) {
            int position = (int) (added++ % LENGTH);
            if (position == digests.length) {
                int length = Math.max(16, 2 * position);
                digests = Arrays.copyOf(digests, length);
                ticks = Arrays.copyOf(ticks, length);
                causes = Arrays.copyOf(causes, length);
            }
            digests[position] = digest;
            ticks[position] = tick;
            causes[position] = (byte) cause.ordinal();
        }
    }

    Optional<Removal> latest(String keyText) {
        long digest = KeyText.digest(keyText);
        synchronized (this) {
            for (long index = added - 1; index >= Math.max(0, added - LENGTH); index--) {
                int position = (int) (index % LENGTH);
                if (digests[position] == digest) {
                    Duration ago = Duration.ofNanos(nanosSinceTick.applyAsLong(ticks[position]));
                    return Optional.of(new Removal(CAUSES[causes[position]], ago));
                }
            }
        }
        return Optional.empty();
    }
}
