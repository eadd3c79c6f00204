package dev.lru.benchmarks.hibernate;

/** Who holds the region. */
public enum RegionProvider {
    LRU,
    /** Ours with {@code keep-recent=10%}. */
    LRU_KEEP_RECENT,
    EHCACHE,
    CAFFEINE;

    boolean isOurs() {
        return this == LRU || this == LRU_KEEP_RECENT;
    }
}
