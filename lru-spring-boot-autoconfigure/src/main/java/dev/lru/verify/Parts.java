package dev.lru.verify;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One object of a value, as a comparison sees it. Reading it runs no getter and loads nothing.
 *
 * @param tag for a leaf its content, and for fields their class
 * @param names the names of the fields, or empty
 * @param entityId the id of the proxy that stood for the object, if any
 * @param lazy whether another load of the same value may leave this object unloaded
 */
record Parts(
        Kind kind,
        @Nullable Object tag,
        List<String> names,
        List<? extends @Nullable Object> values,
        @Nullable Object entityId,
        boolean lazy) {

    enum Kind {
        /** Compared with {@code equals}, or element by element if it is an array of primitives. */
        LEAF,
        FIELDS,
        ORDERED,
        UNORDERED,
        /** Not loaded or not computed yet, so it may be anything. */
        UNLOADED
    }

    static final Parts UNLOADED = unloaded(null);

    static Parts leaf(@Nullable Object content) {
        return new Parts(Kind.LEAF, content, List.of(), List.of(), null, false);
    }

    static Parts fields(Class<?> type, List<String> names, List<? extends @Nullable Object> values) {
        return new Parts(Kind.FIELDS, type, names, values, null, false);
    }

    static Parts elements(boolean ordered, List<? extends @Nullable Object> values) {
        return new Parts(ordered ? Kind.ORDERED : Kind.UNORDERED, null, List.of(), values, null, false);
    }

    static Parts unloaded(@Nullable Object entityId) {
        return new Parts(Kind.UNLOADED, null, List.of(), List.of(), entityId, true);
    }

    Parts loadedLazily(@Nullable Object id) {
        return new Parts(kind, tag, names, values, id, true);
    }

    boolean hasTagOf(Parts other) {
        return kind == other.kind && Objects.deepEquals(tag, other.tag);
    }

    /** Agrees with {@link #hasTagOf}, and tells a {@code long} from its neighbours better than a hash code does. */
    long hashOfTag() {
        return tag instanceof Long number ? number : Arrays.deepHashCode(new Object[] {tag});
    }
}
