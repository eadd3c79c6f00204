package dev.lru.diagnostics;

import dev.lru.core.inspect.RemovalReason;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** The latest removals from one cache, in a ring that holds a digest of each key's text and never the key. */
final class RemovalHistory {

    private static final RemovalReason[] CAUSES = RemovalReason.values();

    private final IntToLongFunction nanosSinceTick;
    private final Footprint footprint;
    private long[] digests = {};
    private int[] ticks = {};
    private byte[] causes = {};
    private int size;
    private int next;

    RemovalHistory(IntToLongFunction nanosSinceTick, Footprint footprint) {
        this.footprint = footprint;
        this.nanosSinceTick = nanosSinceTick;
    }

    @SuppressWarnings("EnumOrdinal") // never leaves this object
    void add(Object key, RemovalReason cause, int tick) {
        long digest = KeyText.digest(KeyText.of(key));
        synchronized (this) {
            if (next == digests.length) {
                growOrWrap();
            }
            int position = next++;
            size = Math.max(size, next);
            digests[position] = digest;
            ticks[position] = tick;
            causes[position] = (byte) cause.ordinal();
        }
    }

    /** At its end the ring is in order, so it can change its length and keep the newest. */
    private void growOrWrap() {
        int length = Math.min(Math.max(16, 2 * size), footprint.mostRemovals());
        if (length != size) {
            int from = Math.max(0, size - length);
            long[] newDigests = Arrays.copyOfRange(digests, from, from + length);
            int[] newTicks = Arrays.copyOfRange(ticks, from, from + length);
            causes = Arrays.copyOfRange(causes, from, from + length);
            digests = newDigests;
            ticks = newTicks;
            size -= from;
            footprint.setRemovals(length);
        }
        next = size % length;
    }

    Optional<Removal> latest(String keyText) {
        long digest = KeyText.digest(keyText);
        synchronized (this) {
            for (int age = 1; age <= size; age++) {
                int position = Math.floorMod(next - age, size);
                if (digests[position] == digest) {
                    Duration ago = Duration.ofNanos(nanosSinceTick.applyAsLong(ticks[position]));
                    return Optional.of(new Removal(CAUSES[causes[position]], ago));
                }
            }
        }
        return Optional.empty();
    }
}
