package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * A value on its way into a cache, already weighed.
 *
 * @param weight by the weigher, or under a memory budget its estimated bytes, or else 1
 * @param lifetimeNanos how long it lives by the cache's own settings
 * @param refreshNanos the least age at which it may be refreshed
 * @param writtenAt when that lifetime began, or {@link #WHEN_STORED}
 * @param load the running load that this ends, if any
 */
public record Write(
        Kind kind,
        Key key,
        @Nullable Object value,
        long weight,
        long lifetimeNanos,
        long refreshNanos,
        long writtenAt,
        long loadNanos,
        @Nullable Load load,
        Guard guard) {

    static final long WHEN_STORED = 0;

    public enum Kind {
        /** Follows a miss. It tells nobody, and if it is not current it does nothing. */
        FILL,

        /** A fill that says that a bulk load found no row for the key. */
        NO_ROW,
        /** Invalidates the key's old value everywhere. If it is not current, the key is left absent. */
        PUT,
        PUT_IF_ABSENT;

        public boolean isFill() {
            return this == FILL || this == NO_ROW;
        }
    }

    /** Whether somebody wrote the key during its load. Ask only under the lock. */
    public boolean isLate() {
        return load != null && !load.running;
    }

    /** This write, to be made later. Its lifetime begins now, and its load ends by other means. */
    public Write postponed(Entries cache, Guard later) {
        long now = lifetimeNanos == Lifetimes.NEVER && refreshNanos == Lifetimes.NEVER ? WHEN_STORED : cache.now();
        return new Write(kind, key, value, weight, lifetimeNanos, refreshNanos, now, loadNanos, null, later);
    }

    /** This write, with a lifetime that began at that time, which is above 0. */
    public Write madeAt(long time) {
        return new Write(kind, key, value, weight, lifetimeNanos, refreshNanos, time, loadNanos, load, guard);
    }

    /** The entry that this write makes if it is stored now. */
    public Entry entry(long now) {
        return new Entry(
                value,
                guard.labels(),
                Math.min(deadline(now), Lifetimes.plus(start(now), refreshNanos)),
                kind == Kind.NO_ROW);
    }

    public long start(long now) {
        return writtenAt == WHEN_STORED ? now : writtenAt;
    }

    public long deadline(long now) {
        return Math.min(Lifetimes.plus(start(now), lifetimeNanos), guard.deadline());
    }
}
