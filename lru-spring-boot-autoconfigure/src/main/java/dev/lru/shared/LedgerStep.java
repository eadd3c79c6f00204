package dev.lru.shared;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One step of {@code ledger.lua}. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer comes from begin, which allocates it.
final class LedgerStep {

    /** The longest run of labels in one step, which keeps Redis busy for a few milliseconds. */
    static final int MOST_LABELS = 1000;

    final byte[] argument;
    final byte @Nullable [] key;

    /** For a fetch, the time left and the record, or nothing. For any other step, the ledger's position. */
    final CompletableFuture<byte[]> answer = new CompletableFuture<>();

    /** When the step left the queue, or 0. */
    volatile long sentAtNanos;

    LedgerStep(byte[] argument, byte @Nullable [] key) {
        this.argument = argument;
        this.key = key;
    }

    static LedgerStep writes(boolean own, List<Long> labels) {
        ByteBuffer out = begin(own ? 'W' : 'O', labels.size() * Long.BYTES);
        labels.forEach(out::putLong);
        return new LedgerStep(out.array(), null);
    }

    static LedgerStep announcement(Set<Long> labels, byte[] channel, byte[] message) {
        ByteBuffer out = begin('A', 2 * Integer.BYTES + labels.size() * Long.BYTES + channel.length + message.length)
                .putInt(labels.size())
                .putInt(channel.length);
        labels.forEach(out::putLong);
        return new LedgerStep(out.put(channel).put(message).array(), null);
    }

    static LedgerStep newEpoch() {
        return new LedgerStep(begin('X', Long.BYTES).putLong(randomId()).array(), null);
    }

    /** @param history changes whenever the server may have lost writes */
    static LedgerStep beat(boolean leaving, Duration patience, String history) {
        byte[] name = history.getBytes(StandardCharsets.UTF_8);
        ByteBuffer out = begin(leaving ? 'Q' : 'B', 2 * Long.BYTES + name.length)
                .putLong(randomId())
                .putDouble((double) patience.toMillis());
        return new LedgerStep(out.put(name).array(), null);
    }

    /** The same record under another kind of step. */
    LedgerStep as(char kind) {
        byte[] other = argument.clone();
        other[0] = (byte) kind;
        return new LedgerStep(other, key);
    }

    boolean isFetch() {
        return argument[0] == 'F' || argument[0] == 'L';
    }

    /** Whether shared values would be stale if this step were lost. */
    boolean isWrite() {
        return argument[0] == 'W' || argument[0] == 'O' || argument[0] == 'X';
    }

    /** Roughly the commands that Redis runs for this step. */
    int work() {
        return isWrite() ? argument.length / Long.BYTES : 1 + argument.length / 4096;
    }

    static long randomId() {
        return UUID.randomUUID().getLeastSignificantBits();
    }

    private static ByteBuffer begin(char kind, int length) {
        return ByteBuffer.allocate(1 + length).put((byte) kind);
    }
}
