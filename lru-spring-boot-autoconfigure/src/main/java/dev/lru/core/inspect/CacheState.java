package dev.lru.core.inspect;

import dev.lru.core.LruStats;

/** A cache's counts, and its entries by slot number. Read it only under the engine's lock. */
public interface CacheState {

    /** The time at which an entry with no lifetime expires. */
    long NEVER = Long.MAX_VALUE;

    /** The counts since the last reset. */
    LruStats stats();

    /** The counts since the cache was built. */
    LruStats totals();

    /** The loads that gave a value since the cache was built. A value from Redis is no load. */
    long loads();

    /** The time that they took. Where loads take under two microseconds, it is estimated from a sample. */
    long loadNanos();

    /** What misses have cost, and so what a hit saves: the loads, and the fetches from Redis that took their place. */
    LoadTotals loadTotals();

    LoadTotals loadsSinceReset();

    /** The misses that a value from Redis answered. */
    long fetchesSinceReset();

    int runningLoads();

    /** The callers that wait for a running load. */
    int waiters();

    int capacity();

    long maxWeight();

    /** The latest time that any operation has seen, or 0 if no entry of this cache ever expires. */
    long now();

    /** Cheap time, in tenths of a second. It runs while this cache has a listener. */
    int tick();

    int size();

    /** Whether entries have a weigher's weights, or the bytes that a memory budget counts. Otherwise each weighs 1. */
    boolean hasWeights();

    boolean isInBudget();

    long totalWeight();

    /** Every held slot is below this number. */
    int slots();

    boolean isHeld(int slot);

    /** The hits and writes since this entry's last one, to be compared as an unsigned number. */
    int sinceUse(int slot);

    long weight(int slot);

    int hash(int slot);

    /** On the scale of {@link #now}, or {@link #NEVER}. */
    long expiresAt(int slot);

    /** When the entry would expire if it were always in use. */
    long writeDeadline(int slot);

    /** 0 if no entry of this cache had a lifetime then. */
    long writtenAt(int slot);
}
