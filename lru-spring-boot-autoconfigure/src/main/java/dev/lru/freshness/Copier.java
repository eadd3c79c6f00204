package dev.lru.freshness;

import org.jspecify.annotations.Nullable;

/** Keeps the objects in a cache apart from those of its callers, for the {@code copy} setting. */
public interface Copier {

    /** Returns the copy that the cache keeps, or {@code ABSENT} if the value cannot be copied. */
    @Nullable
    Object copyIn(@Nullable Object value);

    /** Like {@link #copyIn}, for a write that must not be lost in silence. Throws if the value cannot be copied. */
    @Nullable
    Object copyInOrThrow(@Nullable Object value);

    /** Returns a caller's own copy of what the cache keeps. */
    @Nullable
    Object copyOut(@Nullable Object kept);
}
