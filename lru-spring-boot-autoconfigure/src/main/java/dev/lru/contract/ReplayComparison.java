package dev.lru.contract;

/**
 * One recording, replayed at one bound in both orders.
 *
 * @param exact with the oldest entry evicted first
 * @param keepRecent with {@code keep-recent}
 */
public record ReplayComparison(ReplayResult exact, ReplayResult keepRecent) {}
