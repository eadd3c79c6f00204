package dev.lru.shared;

import dev.lru.freshness.ledger.Labels;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The bytes under one key of a cache, as {@code ledger.lua} reads them. Only the content is encrypted.
 *
 * <pre>
 * kind 1, epoch 8, stamp 8, writer 8, milliseconds to live 8, number of labels 4, each label 8, content
 * </pre>
 */
final class StoredRecord {

    static final byte VALUE = 'V';
    static final byte LEASE = 'L';

    /** The key's own label, and that of its cache, come before those that the value rests on. */
    private static final int KEY_LABELS = 2;

    private static final int WRITER_AT = 17;
    private static final int MILLIS_AT = 25;
    private static final int COUNT_AT = 33;
    private static final int LABELS_AT = 37;

    private final ByteBuffer bytes;

    StoredRecord(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    /** A record with no content yet. */
    static StoredRecord of(byte kind, Position since, long writer, long millis, long keyLabel, long[] labels) {
        ByteBuffer out = ByteBuffer.allocate(LABELS_AT + (KEY_LABELS + labels.length) * Long.BYTES)
                .put(kind)
                .putLong(since.epoch())
                .putDouble((double) since.clock())
                .putLong(writer)
                .putDouble((double) millis)
                .putInt(KEY_LABELS + labels.length)
                .putLong(keyLabel)
                .putLong(Labels.someKey(Labels.section(keyLabel)));
        for (long label : labels) {
            out.putLong(label);
        }
        return new StoredRecord(out);
    }

    byte[] withContent(byte[] content) {
        return ByteBuffer.allocate(contentAt() + content.length)
                .put(bytes.slice(0, contentAt()))
                .put(content)
                .array();
    }

    byte kind() {
        return bytes.get(0);
    }

    long writer() {
        return bytes.getLong(WRITER_AT);
    }

    long millis() {
        return (long) bytes.getDouble(MILLIS_AT);
    }

    long[] labels() {
        long[] labels = new long[bytes.getInt(COUNT_AT) - KEY_LABELS];
        Arrays.setAll(labels, i -> bytes.getLong(LABELS_AT + (KEY_LABELS + i) * Long.BYTES));
        return labels;
    }

    byte[] content() {
        byte[] content = new byte[bytes.limit() - contentAt()];
        bytes.get(contentAt(), content);
        return content;
    }

    /** What the content is bound to: the key's full name, and the fields that Redis does not change. */
    byte[] binding(byte[] name) {
        return ByteBuffer.allocate(name.length + contentAt() - WRITER_AT)
                .put(name)
                .put(bytes.slice(WRITER_AT, contentAt() - WRITER_AT))
                .array();
    }

    private int contentAt() {
        return LABELS_AT + bytes.getInt(COUNT_AT) * Long.BYTES;
    }
}
