package dev.lru.core;

/**
 * A cache's exact counts at one moment.
 *
 * @param hits lookups answered from the cache, or from a load that another caller was already running
 * @param misses all other lookups
 * @param puts values written, by a put or after a load
 * @param evictions entries that the cache itself removed, for capacity, weight or expiry
 * @param refusals values not stored because they outweigh the whole bound, or are too large to weigh
 * @param staleServed times that an old value stood in for a failing load
 */
public record LruStats(long hits, long misses, long puts, long evictions, long refusals, long staleServed) {

    /** The share of lookups that hit, from 0 to 1. It is 0 before the first lookup. */
    public double hitRate() {
        return hits == 0 ? 0 : (double) hits / (hits + misses);
    }
}
