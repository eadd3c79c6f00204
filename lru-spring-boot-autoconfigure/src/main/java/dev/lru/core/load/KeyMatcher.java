package dev.lru.core.load;

import org.jspecify.annotations.Nullable;

/** Recognises a composite key by its parts, so that a lookup need not build it. */
@FunctionalInterface
public interface KeyMatcher {

    /** Whether the key made of these parts would equal the held one. */
    boolean matches(@Nullable Object[] parts, Object held);
}
