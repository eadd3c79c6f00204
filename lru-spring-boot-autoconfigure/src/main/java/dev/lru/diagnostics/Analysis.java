package dev.lru.diagnostics;

import dev.lru.core.LruStats;

/**
 * A cache's counts, and what its traffic says about its bound, all of one instant.
 *
 * @param fill the share of its bound that the cache uses, from 0 to 1
 */
public record Analysis(LruStats stats, MissCauses missCauses, Curve curve, double fill) {

    public Advice advice() {
        return Advice.from(curve, fill);
    }
}
