package dev.lru.core.inspect;

/**
 * What may be told about a present entry.
 *
 * @param rank its place in the order, where 0 is the next victim
 * @param ageNanos the time since it was written
 * @param weight its weight, or 1 without a weight bound
 * @param nanosLeft {@link Long#MAX_VALUE} if it never expires; zero or less if it is kept only as a stand-in
 */
public record EntryInfo(int rank, long ageNanos, long weight, long nanosLeft) {}
