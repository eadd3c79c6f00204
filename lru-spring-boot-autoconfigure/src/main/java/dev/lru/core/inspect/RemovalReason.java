package dev.lru.core.inspect;

import dev.lru.core.RemovalCause;

/** A {@link RemovalCause} in the detail that an operator wants. */
public enum RemovalReason {
    CAPACITY(RemovalCause.CAPACITY),
    /** The capacity is 0, so its value never came in. */
    NOT_STORED(RemovalCause.CAPACITY),
    WEIGHT(RemovalCause.WEIGHT),
    /** The memory budget needed room, for this cache or another. */
    MEMORY(RemovalCause.WEIGHT),
    EXPIRED(RemovalCause.EXPIRED),
    REPLACED(RemovalCause.REPLACED),
    EXPLICIT(RemovalCause.EXPLICIT),
    CLEARED(RemovalCause.EXPLICIT),
    /** Its new value outweighed the whole bound. */
    OVERSIZED(RemovalCause.REPLACED),
    REMOTE(RemovalCause.EXPLICIT),
    TAG(RemovalCause.EXPLICIT),
    /** The application wrote to a table that it was read from. */
    TABLE(RemovalCause.EXPLICIT),
    /** A check found that its method gives another value. */
    WRONG(RemovalCause.EXPLICIT),
    /** A cached value that it was computed from was evicted, replaced or cleared. */
    DEPENDENCY(RemovalCause.EXPLICIT);

    public final RemovalCause cause;

    RemovalReason(RemovalCause cause) {
        this.cause = cause;
    }

    public boolean isForRoom() {
        return cause == RemovalCause.CAPACITY || cause == RemovalCause.WEIGHT;
    }

    public boolean isEviction() {
        return isForRoom() || this == EXPIRED;
    }
}
