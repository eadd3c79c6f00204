package dev.lru.invalidation;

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
 * version 1, leaving 1, sender 8, earlier 8, madeAt 8, earlierAt 8
 * for each eviction: cache 8, number of keys 4, each key 8
 * CRC-32C of all the above 4
 * </pre>
 */
final class MessageFormat {

    static final byte VERSION = 1;
    static final int MAX_BYTES = 64 * 1024;

    private static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int FRAME_BYTES = 2 + 4 * Long.BYTES + CHECKSUM_BYTES;
    private static final int EVICTION_BYTES = Long.BYTES + Integer.BYTES;

    private MessageFormat() {}

    /** Cuts evictions into groups that each fit one message. */
    static List<List<Eviction>> split(List<Eviction> evictions) {
        List<List<Eviction>> groups = new ArrayList<>();
        int room = 0;
        for (Eviction eviction : evictions) {
            long[] keys = eviction.keys();
            int from = 0;
            do {
                if (room < EVICTION_BYTES + Long.BYTES) {
                    groups.add(new ArrayList<>());
                    room = MAX_BYTES - FRAME_BYTES;
                }
                int count = Math.min(keys.length - from, (room - EVICTION_BYTES) / Long.BYTES);
                Eviction piece = new Eviction(eviction.cache(), Arrays.copyOfRange(keys, from, from + count));
                groups.get(groups.size() - 1).add(piece);
                room -= sizeOf(piece);
                from += count;
            } while (from < keys.length);
        }
        return groups;
    }

    static byte[] write(Message message) {
        int size = FRAME_BYTES;
        for (Eviction eviction : message.evictions()) {
            size += sizeOf(eviction);
        }
        byte[] bytes = new byte[size];
        ByteBuffer out = ByteBuffer.wrap(bytes)
                .put(VERSION)
                .put((byte) (message.leaving() ? 1 : 0))
                .putLong(message.sender())
                .putLong(message.earlier())
                .putLong(message.madeAtNanos())
                .putLong(message.earlierAtNanos());
        for (Eviction eviction : message.evictions()) {
            out.putLong(eviction.cache()).putInt(eviction.keys().length);
            for (long key : eviction.keys()) {
                out.putLong(key);
            }
        }
        out.putInt(checksum(bytes));
        return bytes;
    }

    /** Returns the message, or null if the bytes are malformed, oversized or of another version. Never throws. */
    static @Nullable Message read(byte[] bytes) {
        if (bytes.length < FRAME_BYTES || bytes.length > MAX_BYTES) {
            return null;
        }
        int end = bytes.length - CHECKSUM_BYTES;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.get() != VERSION || in.getInt(end) != checksum(bytes)) {
            return null;
        }
        in.limit(end);
        byte leaving = in.get();
        long sender = in.getLong();
        long earlier = in.getLong();
        long madeAt = in.getLong();
        long earlierAt = in.getLong();
        List<Eviction> evictions = readEvictions(in);
        if (evictions == null || (leaving != 0 && leaving != 1) || earlier < 0 || madeAt - earlierAt < 0) {
            return null;
        }
        return new Message(sender, earlier, madeAt, earlierAt, leaving == 1, evictions);
    }

    private static @Nullable List<Eviction> readEvictions(ByteBuffer in) {
        List<Eviction> evictions = new ArrayList<>();
        while (in.remaining() >= EVICTION_BYTES) {
            long cache = in.getLong();
            int count = in.getInt();
            if (count < 0 || count > in.remaining() / Long.BYTES) {
                return null;
            }
            long[] keys = new long[count];
            Arrays.setAll(keys, i -> in.getLong());
            evictions.add(new Eviction(cache, keys));
        }
        return in.hasRemaining() ? null : evictions;
    }

    private static int sizeOf(Eviction eviction) {
        return EVICTION_BYTES + eviction.keys().length * Long.BYTES;
    }

    private static int checksum(byte[] message) {
        CRC32C crc = new CRC32C();
        crc.update(message, 0, message.length - CHECKSUM_BYTES);
        return (int) crc.getValue();
    }
}
