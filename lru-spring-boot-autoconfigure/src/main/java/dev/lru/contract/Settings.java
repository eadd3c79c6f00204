package dev.lru.contract;

/** The bounds under which a list of operations runs. */
record Settings(int capacity, long maxWeight, long afterWriteNanos, long afterAccessNanos) {

    /** Stands for a weight bound or a lifetime that is not set. */
    static final long NONE = Long.MAX_VALUE;

    static final Settings UNBOUNDED = ofCapacity(Integer.MAX_VALUE);

    static Settings ofCapacity(int capacity) {
        return new Settings(capacity, NONE, NONE, NONE);
    }

    Settings withCapacity(int entries) {
        return new Settings(entries, maxWeight, afterWriteNanos, afterAccessNanos);
    }

    Settings withMaxWeight(long weight) {
        return new Settings(capacity, weight, afterWriteNanos, afterAccessNanos);
    }

    Settings withAfterWrite(long nanos) {
        return new Settings(capacity, maxWeight, nanos, afterAccessNanos);
    }

    Settings withAfterAccess(long nanos) {
        return new Settings(capacity, maxWeight, afterWriteNanos, nanos);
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
