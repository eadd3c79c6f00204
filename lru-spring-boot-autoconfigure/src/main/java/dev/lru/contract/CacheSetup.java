package dev.lru.contract;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The cache that the kit needs for one sequence. Only what the contract was told to check is ever present. */
public final class CacheSetup {

    private final Bounds settings;
    private volatile long nanoTime;

    CacheSetup(Bounds settings) {
        this.settings = settings;
    }

    /** The most entries. It is -1 once, and then the factory must throw, since a negative capacity is an error. */
    public int capacity() {
        return settings.capacity();
    }

    /** The most total weight, where each entry counts for its {@link ContractValue#weight()}. */
    public OptionalLong maxWeight() {
        return settings.isWeighted() ? OptionalLong.of(settings.maxWeight()) : OptionalLong.empty();
    }

    /** The age since its last write at which an entry is expired. */
    public Optional<Duration> expireAfterWrite() {
        return lifetime(settings.afterWriteNanos());
    }

    /** The age since its last hit or write at which an entry is expired. */
    public Optional<Duration> expireAfterAccess() {
        return lifetime(settings.afterAccessNanos());
    }

    /** How many of the most recently used keys are never evicted. Without it, the oldest key goes first. */
    public OptionalInt keepRecent() {
        return settings.isExact() ? OptionalInt.empty() : OptionalInt.of(settings.keepRecent());
    }

    /** The clock that an expiring cache must read. Only the kit moves it. */
    public long nanoTime() {
        return nanoTime;
    }

    void setNanoTime(long nanoTime) {
        this.nanoTime = nanoTime;
    }

    private static Optional<Duration> lifetime(long nanos) {
        return nanos == Bounds.NONE ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
    }
}
