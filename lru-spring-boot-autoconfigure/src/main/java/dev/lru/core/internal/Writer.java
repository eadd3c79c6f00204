package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/** On whose behalf a cache is changed. The defaults are those of a cache that stands alone. */
public interface Writer {

    Writer ALONE = new Writer() {};

    enum Verdict {
        CURRENT,
        /** The key was written while it loaded. The value is still good for the callers who came before that. */
        LATE,
        /** It may be out of date for any caller, so those who can load for themselves do. */
        STALE,
        /** Nobody but its own caller may have it. */
        PRIVATE
    }

    /** Whether the value may be stored. Runs under the lock. */
    default Verdict judge(Write write) {
        return write.isLate() ? Verdict.LATE : Verdict.CURRENT;
    }

    /** Hears of a put or an invalidation, under the lock. Returns what is to be done about it after the unlock. */
    default @Nullable Runnable record(Invalidation change) {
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
