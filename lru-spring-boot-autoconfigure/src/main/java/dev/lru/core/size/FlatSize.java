package dev.lru.core.size;

import org.jspecify.annotations.Nullable;

/** The size of an object that refers to no other, found without a walk. */
final class FlatSize {

    static final long NOT_FLAT = -1;

    private static final long INTEGER = HeapLayout.instance(Integer.class);
    private static final long LONG = HeapLayout.instance(Long.class);

    private FlatSize() {}

    static long of(Object object) {
        if (object instanceof String text) {
            return HeapLayout.string(text.length(), HeapLayout.bytesPerChar(text, 1));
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

    /** Like {@link #of}, but judges a short text by its middle character. */
    static long roughly(@Nullable Object object) {
        if (object instanceof String text && text.length() <= HeapLayout.SHORT_TEXT) {
            boolean wide = !text.isEmpty() && text.charAt(text.length() / 2) > 0xFF;
            return HeapLayout.string(text.length(), wide ? Character.BYTES : Byte.BYTES);
        }
        return object == null ? 0 : of(object);
    }
}
