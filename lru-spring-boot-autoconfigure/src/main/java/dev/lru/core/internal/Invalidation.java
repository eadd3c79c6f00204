package dev.lru.core.internal;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which entries of one cache must go. */
public sealed interface Invalidation {

    Invalidation ALL = new All();

    record OfKey(Key key) implements Invalidation {}

    /** The application has changed the key object, so every key that has its former hash goes. */
    record OfChangedKey(Key key) implements Invalidation {}

    /** A key as another instance names it. */
    record OfDigest(long digest) implements Invalidation {}

    /** The entries that have either label. A label stands for a tag, for rows of the named table, or for keys that an entry depends on. */
    record OfLabels(long first, long second, @Nullable String table) implements Invalidation {}

    record Matching(Predicate<Object> keys) implements Invalidation {}

    record All() implements Invalidation {}
}
