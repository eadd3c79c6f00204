package dev.lru.invalidation;

import dev.lru.freshness.guard.Peers;
import dev.lru.invalidation.Eviction.Reach;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link Message}, big-endian, with each field's size:
 *
 * <pre>
 * format 1, leaving 1, sender 8, earlier 8, madeAt 8, earlierAt 8
 * for each eviction: reach 1, cache 8, key 8, and for a loaded key: value 8
 * CRC-32C of all the above 4
 * </pre>
 */
@SuppressWarnings("EnumOrdinal")
final class MessageFormat {

    /** Changes with the layout, and with any digest. An instance clears its caches for a format other than its own. */
    static final byte FORMAT = 3;

    static final int MAX_BYTES = 64 * 1024;

    private static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int FRAME_BYTES = 2 + 4 * Long.BYTES + CHECKSUM_BYTES;
    private static final int LONGEST_EVICTION_BYTES = 1 + 3 * Long.BYTES;
    private static final List<Reach> REACHES = List.of(Reach.values());

    static final int MAX_EVICTIONS = (MAX_BYTES - FRAME_BYTES) / LONGEST_EVICTION_BYTES;

    private MessageFormat() {}

    static byte[] write(Message message) {
        ByteBuffer out = ByteBuffer.allocate(FRAME_BYTES + message.evictions().size() * LONGEST_EVICTION_BYTES)
                .put(FORMAT)
                .put((byte) (message.leaving() ? 1 : 0))
                .putLong(message.sender())
                .putLong(message.earlier())
                .putLong(message.madeAtNanos())
                .putLong(message.earlierAtNanos());
        for (Eviction eviction : message.evictions()) {
            out.put((byte) eviction.reach().ordinal()).putLong(eviction.cache()).putLong(eviction.key());
            if (eviction.reach() == Reach.LOADED_KEY) {
                out.putLong(eviction.value());
            }
        }
        out.putInt(checksum(out.array(), out.position()));
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Returns the message, or null if the bytes are malformed, oversized or of another format. Never throws. */
    static @Nullable Message read(byte[] bytes) {
        if (bytes.length < FRAME_BYTES || bytes.length > MAX_BYTES) {
            return null;
        }
        int end = bytes.length - CHECKSUM_BYTES;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt(end) != checksum(bytes, end) || in.limit(end).get() != FORMAT) {
            return null;
        }
        byte leaving = in.get();
        long sender = in.getLong();
        long earlier = in.getLong();
        long madeAt = in.getLong();
        long earlierAt = in.getLong();
        if ((leaving != 0 && leaving != 1) || earlier < 0 || madeAt - earlierAt < 0) {
            return null;
        }
        List<Eviction> evictions = new ArrayList<>();
        try {
            while (in.hasRemaining()) {
                Reach reach = REACHES.get(in.get());
                evictions.add(new Eviction(
                        reach, in.getLong(), in.getLong(), reach == Reach.LOADED_KEY ? in.getLong() : Peers.NO_DIGEST));
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException malformed) {
            return null;
        }
        return new Message(sender, earlier, madeAt, earlierAt, leaving == 1, evictions);
    }

    private static int checksum(byte[] message, int length) {
        CRC32C crc = new CRC32C();
        crc.update(message, 0, length);
        return (int) crc.getValue();
    }
}
