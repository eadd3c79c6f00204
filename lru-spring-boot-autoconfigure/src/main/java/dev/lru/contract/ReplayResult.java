package dev.lru.contract;

import java.time.Duration;
import java.util.Optional;

/**
 * What a replay counted.
 *
 * @param requests the gets in the file
 * @param hits those of them that found their key
 * @param loadTime what the misses would have taken to load, if the file has load times
 */
public record ReplayResult(long requests, long hits, Optional<Duration> loadTime) {

    /** A result without load times. */
    public ReplayResult(long requests, long hits) {
        this(requests, hits, Optional.empty());
    }

    /** From 0 to 1, and 0 with no requests. */
    public double hitRate() {
        return requests == 0 ? 0 : (double) hits / requests;
    }
}
