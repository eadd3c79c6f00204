package dev.lru.core;

/** Why a value left the cache. */
public enum RemovalCause {
    /** It was the oldest when the cache needed room for another entry. */
    CAPACITY,
    /** It was the oldest when the cache needed room for more weight, or the memory budget needed room. */
    WEIGHT,
    /** Its lifetime ended. */
    EXPIRED,
    /** Another value was written for its key. */
    REPLACED,
    /** It was removed or cleared, here or on another instance. */
    EXPLICIT
}
