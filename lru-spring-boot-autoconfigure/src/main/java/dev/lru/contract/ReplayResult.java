package dev.lru.contract;

/**
 * What a replay counted.
 *
 * @param requests the gets in the file
 * @param hits those of them that found their key
 */
public record ReplayResult(long requests, long hits) {

    /** From 0 to 1, and 0 with no requests. */
    public double hitRate() {
        return requests == 0 ? 0 : (double) hits / requests;
    }
}
