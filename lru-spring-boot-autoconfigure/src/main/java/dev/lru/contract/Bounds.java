package dev.lru.contract;

/** The bounds under which a list of operations runs. */
record Bounds(int capacity, long maxWeight, long afterWriteNanos, long afterAccessNanos, int keepRecent) {

    /** Stands for a weight bound or a lifetime that is not set. */
    static final long NONE = Long.MAX_VALUE;

    /** Stands for exact order, where every entry counts as recent. */
    static final int ALL = Integer.MAX_VALUE;

    static final Bounds UNBOUNDED = ofCapacity(Integer.MAX_VALUE);

    static Bounds ofCapacity(int capacity) {
        return new Bounds(capacity, NONE, NONE, NONE, ALL);
    }

    Bounds withCapacity(int entries) {
        return new Bounds(entries, maxWeight, afterWriteNanos, afterAccessNanos, keepRecent);
    }

    Bounds withMaxWeight(long weight) {
        return new Bounds(capacity, weight, afterWriteNanos, afterAccessNanos, keepRecent);
    }

    Bounds withAfterWrite(long nanos) {
        return new Bounds(capacity, maxWeight, nanos, afterAccessNanos, keepRecent);
    }

    Bounds withAfterAccess(long nanos) {
        return new Bounds(capacity, maxWeight, afterWriteNanos, nanos, keepRecent);
    }

    Bounds withKeepRecent(int entries) {
        return new Bounds(capacity, maxWeight, afterWriteNanos, afterAccessNanos, entries);
    }

    boolean isExact() {
        return keepRecent == ALL;
    }

    boolean isWeighted() {
        return maxWeight != NONE;
    }

    boolean isExpiring() {
        return afterWriteNanos != NONE || afterAccessNanos != NONE;
    }

    boolean hasExpired(long nanosSinceWrite, long nanosSinceAccess) {
        return nanosSinceWrite >= afterWriteNanos || nanosSinceAccess >= afterAccessNanos;
    }
}
