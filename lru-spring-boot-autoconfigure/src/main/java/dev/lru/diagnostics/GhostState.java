package dev.lru.diagnostics;

/** What happened to a key that the cache no longer holds. */
enum GhostState {
    /** Evicted for room. A larger cache would still hold it. */
    EVICTED,
    /** Evicted for room before the last resize, so the present bound might have held it too. */
    EVICTED_BEFORE_RESIZE,
    /** Heavier than the whole bound. */
    REFUSED,
    EXPIRED,
    INVALIDATED;

    boolean isEviction() {
        return this == EVICTED || this == EVICTED_BEFORE_RESIZE;
    }

    boolean isLackOfRoom() {
        return isEviction() || this == REFUSED;
    }
}
