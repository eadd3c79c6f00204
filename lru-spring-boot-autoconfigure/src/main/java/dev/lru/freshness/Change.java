package dev.lru.freshness;

/** What a write says about the source, from the least to the most. */
enum Change {
    /** Hand-written caching: most likely a load, and no change at all. */
    PUT_AFTER_MISS,
    PUT,
    EVICT
}
