package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/** Sees every operation with its key, in order. While one is attached, hits take the lock too. */
@FunctionalInterface
public interface Tap {

    enum Kind {
        GET,
        PUT,
        REMOVE,
        CLEAR
    }

    /** Runs under the engine's lock. A get that missed has the weight -1. Returns false to be detached. */
    boolean accept(Kind kind, @Nullable Object key, long weight);
}
