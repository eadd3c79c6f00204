package dev.lru.core.internal;

import dev.lru.core.RemovalCause;

/** Why a key is gone, in the detail that an operator wants. */
public enum Departure {
    CAPACITY(RemovalCause.CAPACITY),
    WEIGHT(RemovalCause.WEIGHT),
    EXPIRED(RemovalCause.EXPIRED),
    REPLACED(RemovalCause.REPLACED),
    EXPLICIT(RemovalCause.EXPLICIT),
    CLEARED(RemovalCause.EXPLICIT),
    /** Its new value outweighed the whole bound. */
    OVERSIZED(RemovalCause.REPLACED),
    REMOTE(RemovalCause.EXPLICIT);

    final RemovalCause cause;

    Departure(RemovalCause cause) {
        this.cause = cause;
    }

    boolean isEviction() {
        return this == CAPACITY || this == WEIGHT || this == EXPIRED;
    }
}
