package dev.lru.benchmarks;

import java.util.Locale;

/** The cache behind an application. */
public enum Provider {
    LRU,
    /** Ours without the removal history and the capacity curve, to show what they cost. */
    BARE,
    CAFFEINE,
    CACHE2K;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
