package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * The engine's one way to ask the freshness rules. A cache has a guard, and so has each load, write and invalidation.
 * The defaults are those of a cache that stands alone.
 */
public interface Guard {

    Guard NONE = new Guard() {};

    enum Verdict {
        CURRENT,

        /** The key was written during the load. The value is still good for the callers who came before that. */
        LATE,

        /** The value may be out of date for any caller, so those who can load for themselves do. */
        STALE,

        /** Nobody but its own caller may have the value. */
        PRIVATE
    }

    // Asked of the cache's guard, outside the lock

    /** Runs before each lookup, and ten times a second. */
    default void beforeLookup() {}

    /** The name under which other instances know the key, or 0. */
    default long digest(Object key) {
        return 0;
    }

    // Asked of a load's guard, under the lock

    /** Whether an entry with these labels is out of date for this caller, and so neither a hit nor a stand-in. */
    default boolean hides(long[] labels) {
        return false;
    }

    default boolean mayWaitFor(Guard runningLoad) {
        return true;
    }

    /** Hears, outside the lock, that no other caller may wait for the load any longer. It may hear so more than once. */
    default void sharingEnded() {}

    // Asked of the guard of a write or an invalidation, under the lock

    /** Whether the value may be stored. */
    default Verdict judge(Write write) {
        return write.isLate() ? Verdict.LATE : Verdict.CURRENT;
    }

    /** Hears of a put. Returns what is to be done about it after the unlock. */
    default @Nullable Runnable record(Write put) {
        return null;
    }

    /** Hears of an invalidation. Returns what is to be done about it after the unlock. */
    default @Nullable Runnable record(Invalidation invalidation) {
        return null;
    }

    /** The sorted labels by which the written entry can be invalidated. */
    default long[] labels() {
        return Entry.NO_LABELS;
    }

    /** Far fewer labels, by which the written entry is invalidated at least as often. */
    default long[] coarseLabels() {
        return labels();
    }

    /** The written entry expires by then, on the scale of {@link Entries#now}. */
    default long deadline() {
        return Lifetimes.NEVER;
    }
}
