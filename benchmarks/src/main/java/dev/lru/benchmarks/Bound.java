package dev.lru.benchmarks;

/** What limits a cache. Every kind leaves room for about the same number of entries. */
public enum Bound {
    ENTRIES,
    /** Entries, which the peers evict at once and one by one, so that they hold just the capacity as ours does. */
    STRICT_ENTRIES,
    /** Bytes, by the same constant-time weigher for each provider. */
    WEIGHT,
    /** Bytes, by our built-in estimate. Caffeine has none, and keeps the constant-time weigher. */
    ESTIMATED_WEIGHT,
    AFTER_WRITE,
    AFTER_ACCESS
}
