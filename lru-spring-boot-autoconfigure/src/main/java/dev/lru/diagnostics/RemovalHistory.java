package dev.lru.diagnostics;

import dev.lru.core.inspect.RemovalReason;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The latest removals from one cache, in a ring that holds a digest of each key's text and never the key. */
final class RemovalHistory {

    private static final RemovalReason[] CAUSES = RemovalReason.values();

    private final IntToLongFunction nanosSinceTick;
    private final Footprint footprint;
    private long[] digests = {};
    private int[] ticks = {};
    private byte[] causes = {};

    /** Empty until a removal names a table. */
    private @Nullable String[] tables = {};

    private int size;
    private int next;

    RemovalHistory(IntToLongFunction nanosSinceTick, Footprint footprint) {
        this.footprint = footprint;
        this.nanosSinceTick = nanosSinceTick;
    }

    @SuppressWarnings("EnumOrdinal") // never leaves this object
    void add(Object key, RemovalReason cause, @Nullable String table, int tick) {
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
            if (table != null && tables.length == 0) {
                tables = new String[causes.length];
            }
            if (tables.length > 0) {
                tables[position] = table;
            }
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
            tables = tables.length == 0 ? tables : Arrays.copyOfRange(tables, from, from + length);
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
                    return Optional.of(
                            new Removal(CAUSES[causes[position]], tables.length == 0 ? null : tables[position], ago));
                }
            }
        }
        return Optional.empty();
    }
}
