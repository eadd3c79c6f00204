package dev.lru.diagnostics;

import dev.lru.core.inspect.CacheState;
import org.jspecify.annotations.Nullable;

/** The times of an evicted entry, in nanoseconds on its cache's clock. */
record Lifespan(long writtenAt, long writeDeadline, long expiresAt, long evictedAt) {

    /** Null for an entry that never expires. */
    static @Nullable Lifespan of(int slot, CacheState held, long now) {
        long expiresAt = held.expiresAt(slot);
        return expiresAt == CacheState.NEVER
                ? null
                : new Lifespan(held.writtenAt(slot), held.writeDeadline(slot), expiresAt, now);
    }

    boolean isOver(long now) {
        return now >= expiresAt;
    }

    /**
     * The chance that a larger cache could serve the key now. This cache renews the key's lifetime with each reload. A
     * larger one would not, and so would still miss once for each lifetime and wait for the next request.
     */
    double chanceStillFresh(long now) {
        if (writeDeadline == CacheState.NEVER) {
            return 1;
        }
        double betweenMissesIfLarger = (double) (writeDeadline - writtenAt) + (double) (now - evictedAt);
        return 1 - (double) (now - writtenAt) / betweenMissesIfLarger;
    }
}
