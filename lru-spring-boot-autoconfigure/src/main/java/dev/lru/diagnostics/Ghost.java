package dev.lru.diagnostics;

import org.jspecify.annotations.Nullable;

/**
 * What remains of a key that has left the cache.
 *
 * @param count the number of departures that this sample stands for
 * @param lifespan null if the entry would never have expired
 */
record Ghost(
        int hash,
        int count,
        long weight,
        GhostState state,
        @Nullable Lifespan lifespan) {

    Ghost standingFor(int departures) {
        return new Ghost(hash, departures, weight, state, lifespan);
    }

    Ghost with(GhostState newState) {
        return new Ghost(hash, count, weight, newState, lifespan);
    }

    /** The entries that these keys would still take up in a larger cache. */
    long entriesHeldIfLarger() {
        return state.isEviction() ? count : 0;
    }

    long weightHeldIfLarger() {
        return entriesHeldIfLarger() * weight;
    }
}
