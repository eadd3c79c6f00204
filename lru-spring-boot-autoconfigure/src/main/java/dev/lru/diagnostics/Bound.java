package dev.lru.diagnostics;

/**
 * How much a cache may hold.
 *
 * @param capacity most entries, or {@link Integer#MAX_VALUE} when weight alone bounds the cache
 * @param maxWeight most bytes, or {@link Long#MAX_VALUE} when there is no such bound
 */
public record Bound(int capacity, long maxWeight) {

    public boolean limitsEntries() {
        return capacity != Integer.MAX_VALUE || !limitsWeight();
    }

    public boolean limitsWeight() {
        return maxWeight != Long.MAX_VALUE;
    }

    Bound times(double scale) {
        return new Bound(
                limitsEntries() ? (int) (capacity * scale) : capacity,
                limitsWeight() ? (long) (maxWeight * scale) : maxWeight);
    }

    /** The multiple of this bound that so many entries and bytes need. */
    double scaleToHold(double entries, double weight) {
        return Math.max(entries / capacity, limitsWeight() ? weight / Math.max(1, maxWeight) : 0);
    }
}
