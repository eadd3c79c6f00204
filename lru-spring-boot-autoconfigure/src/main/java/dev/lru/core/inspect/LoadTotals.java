package dev.lru.core.inspect;

/** A number of loads, and the time that they took together. */
public record LoadTotals(long count, long nanos) {

    /** 0 before the first load. */
    public double meanNanos() {
        return count == 0 ? 0 : (double) nanos / (double) count;
    }

    public LoadTotals minus(LoadTotals earlier) {
        return new LoadTotals(count - earlier.count, nanos - earlier.nanos);
    }
}
