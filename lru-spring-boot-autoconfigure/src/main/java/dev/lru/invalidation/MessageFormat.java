package dev.lru.invalidation;

import dev.lru.freshness.Peers;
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
 * in format 1, for each eviction: cache 8, number of keys 4, each key 8
 *     and if it has values: zero 8, number of keys 4, each value 8
 * in format 2: each tag 8
 * CRC-32C of all the above 4
 * </pre>
 *
 * <p>Every release reads format 1. One that knows no values takes them for keys of a cache that it does not have, and
 * so evicts the real keys whatever they hold. One that knows no tags cannot read format 2, and so clears.
 */
final class MessageFormat {

    static final byte KEYS = 1;
    static final byte TAGS = 2;
    static final int MAX_BYTES = 64 * 1024;

    /** No cache's name has this digest. */
    private static final long VALUES = Peers.NO_DIGEST;

    private static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int FRAME_BYTES = 2 + 4 * Long.BYTES + CHECKSUM_BYTES;
    private static final int BODY_BYTES = MAX_BYTES - FRAME_BYTES;
    private static final int HEADING_BYTES = Long.BYTES + Integer.BYTES;

    private MessageFormat() {}

    /** Cuts a batch into parts that each fit one message of one format. */
    static List<Batch> split(Batch batch) {
        List<Batch> parts = new ArrayList<>();
        List<Eviction> part = new ArrayList<>();
        int room = 0;
        for (Eviction eviction : batch.evictions()) {
            int sections = sectionsOf(eviction);
            int from = 0;
            do {
                if (room / sections < HEADING_BYTES + Long.BYTES) {
                    part = new ArrayList<>();
                    parts.add(Batch.of(part));
                    room = BODY_BYTES;
                }
                int count = Math.min(eviction.keys().length - from, (room / sections - HEADING_BYTES) / Long.BYTES);
                Eviction piece = eviction.slice(from, from + count);
                part.add(piece);
                room -= sizeOf(piece);
                from += count;
            } while (from < eviction.keys().length);
        }
        long[] tags = batch.tags();
        int tagsEach = BODY_BYTES / Long.BYTES;
        for (int from = 0; from < tags.length; from += tagsEach) {
            parts.add(Batch.ofTags(Arrays.copyOfRange(tags, from, Math.min(tags.length, from + tagsEach))));
        }
        return parts;
    }

    /** Writes a message whose batch is empty, or a part from {@link #split}. */
    static byte[] write(Message message) {
        Batch batch = message.batch();
        int size = FRAME_BYTES + batch.tags().length * Long.BYTES;
        for (Eviction eviction : batch.evictions()) {
            size += sizeOf(eviction);
        }
        byte[] bytes = new byte[size];
        ByteBuffer out = ByteBuffer.wrap(bytes)
                .put(batch.tags().length == 0 ? KEYS : TAGS)
                .put((byte) (message.leaving() ? 1 : 0))
                .putLong(message.sender())
                .putLong(message.earlier())
                .putLong(message.madeAtNanos())
                .putLong(message.earlierAtNanos());
        for (Eviction eviction : batch.evictions()) {
            writeSection(out, eviction.cache(), eviction.keys());
            if (eviction.hasValues()) {
                writeSection(out, VALUES, eviction.values());
            }
        }
        writeDigests(out, batch.tags());
        out.putInt(checksum(bytes));
        return bytes;
    }

    private static void writeSection(ByteBuffer out, long cache, long[] digests) {
        writeDigests(out.putLong(cache).putInt(digests.length), digests);
    }

    private static void writeDigests(ByteBuffer out, long[] digests) {
        for (long digest : digests) {
            out.putLong(digest);
        }
    }

    /** Returns the message, or null if the bytes are malformed, oversized or of another format. Never throws. */
    static @Nullable Message read(byte[] bytes) {
        if (bytes.length < FRAME_BYTES || bytes.length > MAX_BYTES) {
            return null;
        }
        int end = bytes.length - CHECKSUM_BYTES;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt(end) != checksum(bytes)) {
            return null;
        }
        in.limit(end);
        byte format = in.get();
        byte leaving = in.get();
        long sender = in.getLong();
        long earlier = in.getLong();
        long madeAt = in.getLong();
        long earlierAt = in.getLong();
        Batch batch = switch (format) {
            case KEYS -> readEvictions(in);
            case TAGS -> readTags(in);
            default -> null;
        };
        if (batch == null || in.hasRemaining()) {
            return null;
        }
        if ((leaving != 0 && leaving != 1) || earlier < 0 || madeAt - earlierAt < 0) {
            return null;
        }
        return new Message(sender, earlier, madeAt, earlierAt, leaving == 1, batch);
    }

    private static @Nullable Batch readEvictions(ByteBuffer in) {
        List<Eviction> evictions = new ArrayList<>();
        Eviction withoutValues = null;
        while (in.remaining() >= HEADING_BYTES) {
            long cache = in.getLong();
            int count = in.getInt();
            if (count < 0 || count > in.remaining() / Long.BYTES) {
                return null;
            }
            long[] digests = readDigests(in, count);
            if (cache != VALUES) {
                withoutValues = Eviction.of(cache, digests);
                evictions.add(withoutValues);
            } else if (withoutValues != null && count > 0 && count == withoutValues.keys().length) {
                evictions.set(evictions.size() - 1, new Eviction(withoutValues.cache(), withoutValues.keys(), digests));
                withoutValues = null;
            } else {
                return null;
            }
        }
        return Batch.of(evictions);
    }

    private static @Nullable Batch readTags(ByteBuffer in) {
        int count = in.remaining() / Long.BYTES;
        return count == 0 ? null : Batch.ofTags(readDigests(in, count));
    }

    private static long[] readDigests(ByteBuffer in, int count) {
        long[] digests = new long[count];
        Arrays.setAll(digests, i -> in.getLong());
        return digests;
    }

    private static int sectionsOf(Eviction eviction) {
        return eviction.hasValues() ? 2 : 1;
    }

    private static int sizeOf(Eviction eviction) {
        return sectionsOf(eviction) * (HEADING_BYTES + eviction.keys().length * Long.BYTES);
    }

    private static int checksum(byte[] message) {
        CRC32C crc = new CRC32C();
        crc.update(message, 0, message.length - CHECKSUM_BYTES);
        return (int) crc.getValue();
    }
}
