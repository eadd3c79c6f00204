package dev.lru.core.internal.size;

import org.jspecify.annotations.Nullable;

/** Estimates the bytes that a key and its value keep alive. */
public final class RetainedSize {

    /** Most objects that one entry may consist of. */
    public static final int MAX_OBJECTS = 1_000_000;

    private static final long NOT_FLAT = -1;
    private static final long STRING = HeapLayout.instance(String.class);
    private static final long INTEGER = HeapLayout.instance(Integer.class);
    private static final long LONG = HeapLayout.instance(Long.class);

    private RetainedSize() {}

    /**
     * Returns the estimate, or {@link Long#MAX_VALUE} for an entry that cannot be weighed: one of more than
     * {@link #MAX_OBJECTS} objects, or one that another thread changes meanwhile.
     */
    public static long of(Object key, @Nullable Object value) {
        long keyBytes = flat(key);
        long valueBytes = value == null || value == key ? 0 : flat(value);
        if (keyBytes == NOT_FLAT) {
            return new Walk().total(key, value);
        }
        if (valueBytes == NOT_FLAT) {
            return new Walk().total(value, key);
        }
        return keyBytes + valueBytes;
    }

    /** The size of an object that refers to no other, found without allocating. */
    private static long flat(Object object) {
        if (object instanceof String text) {
            return string(text);
        }
        if (object instanceof Long) {
            return LONG;
        }
        if (object instanceof byte[] bytes) {
            return HeapLayout.array(bytes.length, Byte.BYTES);
        }
        if (object instanceof Integer) {
            return INTEGER;
        }
        Shape shape = Shapes.of(object.getClass());
        return shape.isLeaf() ? shape.bytes() : NOT_FLAT;
    }

    static long string(String text) {
        return STRING + HeapLayout.array(text.length(), bytesPerChar(text));
    }

    /** The JVM stores text in one byte a character where all of it is Latin-1, and does not say which it chose. */
    static int bytesPerChar(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return Character.BYTES;
            }
        }
        return Byte.BYTES;
    }
}
