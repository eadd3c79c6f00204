package dev.lru.freshness.ledger;

/** What a write says about the source, from the least to the most. */
public enum Change {
    /** Caching by hand: most likely a load, and no change at all. */
    PUT_AFTER_MISS,
    PUT,
    EVICT
}
