package dev.lru.benchmarks;

/** How the keys that are asked for relate to the cache's capacity. */
public enum Traffic {
    /** Every key is present. They fill 95% of the capacity, since cache2k's segments evict before it is full. */
    HITS,
    /** Ten times as many keys as fit. */
    CHURN,
    /** The keys of churn, for a method that runs on every call. */
    MISSES;

    int distinctKeys(int capacity) {
        return this == HITS ? capacity - capacity / 20 : capacity * 10;
    }
}
