package dev.lru.freshness;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Write;
import dev.lru.core.internal.Writer;
import org.jspecify.annotations.Nullable;

/** Who makes one write to one cache, and what its value rests on. */
final class Author implements Writer {

    final GuardedCache cache;
    final Change change;

    /** Its own earlier writes do not count against it. */
    long id;

    /** When the value's own row may first have been read. A running load that began before that watches the key itself. */
    long keySince = Moments.NEVER;

    /** The least change to the key that the value loses to. */
    Change losesTo = Change.PUT_AFTER_MISS;

    /** When the work that computed the value began. */
    long labelsSince = Moments.NEVER;

    long[] labels = Entry.NO_LABELS;
    long deadline = Lifetimes.NEVER;

    /** The write is a put after a miss, of {@link #value}. */
    boolean putsValue;

    @Nullable
    Object value;

    /** The value may come from work that was rolled back, or is otherwise unfit for anybody else. */
    boolean doubtful;

    /** The latest of the cache's predicates that the key has been tested against. */
    long predicatesTested;

    /** Other instances need not hear of it. */
    boolean local;

    Author(GuardedCache cache, long id, Change change) {
        this.cache = cache;
        this.id = id;
        this.change = change;
    }

    /** The value, found to be current at that moment, passes to another writer. */
    void rebase(long writer, long moment) {
        id = writer;
        keySince = moment;
        labelsSince = moment;
    }

    @Override
    public Verdict judge(Write write) {
        return cache.freshness.judge(write, this);
    }

    @Override
    public @Nullable Runnable record(Invalidation invalidation) {
        return cache.freshness.record(invalidation, this);
    }

    @Override
    public long[] labels() {
        return labels;
    }

    @Override
    public long[] coarseLabels() {
        return Labels.coarse(labels);
    }

    @Override
    public long deadline() {
        return deadline;
    }
}
