package dev.lru.diagnostics;

import dev.lru.core.LruStats;

/** A cache's counts, and what its traffic says about its bound, all of one instant. */
public record Analysis(LruStats stats, MissCauses missCauses, Curve curve, Advice advice) {}
