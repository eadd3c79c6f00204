package dev.lru.contract;

/** The bounds under which a list of operations runs. */
record Settings(int capacity, long maxWeight, long afterWriteNanos, long afterAccessNanos, int keepRecent) {

    /** Stands for a weight bound or a lifetime that is not set. */
    static final long NONE = Long.MAX_VALUE;

    /** Stands for exact order, where every entry counts as recent. */
    static final int ALL = Integer.MAX_VALUE;

    static final Settings UNBOUNDED = ofCapacity(Integer.MAX_VALUE);

    static Settings ofCapacity(int capacity) {
        return new Settings(capacity, NONE, NONE, NONE, ALL);
    }

    Settings withCapacity(int entries) {
        return new Settings(entries, maxWeight, afterWriteNanos, afterAccessNanos, keepRecent);
    }

    Settings withMaxWeight(long weight) {
        return new Settings(capacity, weight, afterWriteNanos, afterAccessNanos, keepRecent);
    }

    Settings withAfterWrite(long nanos) {
        return new Settings(capacity, maxWeight, nanos, afterAccessNanos, keepRecent);
    }

    Settings withAfterAccess(long nanos) {
        return new Settings(capacity, maxWeight, afterWriteNanos, nanos, keepRecent);
    }

    Settings withKeepRecent(int entries) {
        return new Settings(capacity, maxWeight, afterWriteNanos, afterAccessNanos, entries);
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
