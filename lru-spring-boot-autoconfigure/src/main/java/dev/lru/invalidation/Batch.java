package dev.lru.invalidation;

import java.util.List;

/**
 * Writes that travel together, in no order.
 *
 * @param tags the digests of evicted tags
 */
@SuppressWarnings("ArrayRecordComponent") // As for Eviction.
record Batch(List<Eviction> evictions, long[] tags) {

    static final Batch EMPTY = of(List.of());

    static Batch of(List<Eviction> evictions) {
        return new Batch(evictions, new long[0]);
    }

    static Batch ofTags(long... tags) {
        return new Batch(List.of(), tags);
    }

    boolean isEmpty() {
        return evictions.isEmpty() && tags.length == 0;
    }

    int keyCount() {
        return evictions.stream().mapToInt(eviction -> eviction.keys().length).sum();
    }

    /** The number of keys, tags and clears. */
    int size() {
        return keyCount()
                + tags.length
                + (int) evictions.stream().filter(Eviction::isClear).count();
    }

    void applyTo(Replicas replica) {
        evictions.forEach(eviction -> eviction.applyTo(replica));
        for (long tag : tags) {
            replica.evictTag(tag);
        }
    }
}
