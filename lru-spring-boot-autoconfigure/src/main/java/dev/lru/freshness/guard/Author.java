package dev.lru.freshness.guard;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Write;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import org.jspecify.annotations.Nullable;

/** Who makes one change to one cache, and what the value rests on. {@link #verdictOn} holds the freshness rules. */
public class Author implements Guard {

    public final GuardedCache cache;

    /** When the value's data may first have been read. */
    protected long since = Moments.NEVER;

    /** When the call itself began, which in a transaction or a persistence context is later than {@link #since}. */
    protected long begunAt = Moments.NEVER;

    private final Change change;
    private Change losesTo = Change.PUT_AFTER_MISS;
    private long[] labels = Entry.NO_LABELS;
    private long deadline = Lifetimes.NEVER;
    private Writer writer = Writer.NOBODY;
    private boolean doubtful;
    private boolean local;
    private long predicatesTested;
    private boolean matchesPredicate;
    private @Nullable Verdict verdict;
    private @Nullable Object note;

    /** For a value that was held back, what {@link #since} was before that. Other instances may have written since. */
    private long firstRead = Moments.NEVER;

    private SharedValues.@Nullable Parcel parcel;

    /** @param change what a put or an evict by this author says about the source */
    public Author(GuardedCache cache, Change change) {
        this.cache = cache;
        this.change = change;
    }

    /** Says when the value's data may first have been read, and when the call that computed it began. */
    public final Author reading(long since, long begunAt) {
        this.since = since;
        this.begunAt = begunAt;
        return this;
    }

    /** Says which is the least change to the key that the value loses to. */
    public final Author losingTo(Change least) {
        losesTo = least;
        return this;
    }

    /** Gives the value the labels with which it goes, and the time at which it expires at the latest. */
    public final Author restingOn(long[] sortedLabels, long deadline) {
        labels = sortedLabels;
        this.deadline = deadline;
        return this;
    }

    /** Says whose writes are this author's own. */
    public final Author by(Writer own) {
        writer = own;
        return this;
    }

    /** Says whether the value may come from work that was rolled back, or is otherwise unfit for anybody else. */
    public final Author doubtful(boolean isDoubtful) {
        doubtful = isDoubtful;
        return this;
    }

    /** Says that other instances need not hear of the change. */
    public final Author local() {
        local = true;
        return this;
    }

    /** Gives the value's {@linkplain Origins origin} a note. */
    public final Author noting(@Nullable Object aboutTheValue) {
        note = aboutTheValue;
        return this;
    }

    /** Null for a put, and in a cache whose hits are not checked. */
    public final Origins.@Nullable Origin originOf(Write write) {
        Origins origins = cache.origins;
        return origins == null || !write.kind().isFill() ? null : origins.originOf(write, note);
    }

    /** The author of the same value, which is known to be current at that moment. No write is its own yet. */
    public final Author asOf(long moment) {
        Author later = new Author(cache, change)
                .reading(moment, 0)
                .losingTo(losesTo)
                .restingOn(labels, deadline)
                .noting(note);
        later.firstRead = Math.min(firstRead, since);
        return later;
    }

    public final Change change() {
        return change;
    }

    public final Writer writer() {
        return writer;
    }

    public final long since() {
        return since;
    }

    public final long begunAt() {
        return begunAt;
    }

    // Judging

    /** Null until the value has been offered to its cache. */
    public final @Nullable Verdict verdict() {
        return verdict;
    }

    @Override
    public final Verdict judge(Write write) {
        verdict = verdictOn(write);
        if (write.kind().isFill()) {
            queueParcel();
        }
        Origins origins = cache.origins;
        if (origins != null && verdict == Verdict.CURRENT) {
            origins.stored(write, note);
        }
        return verdict;
    }

    private Verdict verdictOn(Write write) {
        // Rule 11: nobody else gets what came from work that was not committed.
        if (doubtful) {
            return Verdict.PRIVATE;
        }
        // Rule 15: a value goes with every cached value that it was computed from, and with each of its tags.
        if (labels.length > 0) {
            cache.group.dependants.addHolder(cache, labels);
            if (cache.group.ledger.isAnyWritten(labels, since, writer)) {
                return Verdict.STALE;
            }
        }
        // Rule 10: it loses to every write of its key since its data may first have been read.
        if (matchesPredicate || mayHaveLostKey(write.key())) {
            return since == begunAt && write.isLate() ? Verdict.LATE : Verdict.STALE;
        }
        return Verdict.CURRENT;
    }

    /** Runs none of the application's predicates, so an untested predicate counts as a match. */
    protected final boolean mayHaveLostKey(Key key) {
        return cache.predicates.latest() > Math.max(since, predicatesTested) || isKeyWritten(key, since);
    }

    /** Predicates are the application's code, so they are tested before the lock is taken. */
    final void testPredicates(Key key) {
        predicatesTested = cache.predicates.latest();
        matchesPredicate = cache.predicates.anyMatches(key.object(), since, writer);
    }

    /**
     * The present moment, for a value that {@link #isWrittenSince} is to find current as of then. A write takes its moment
     * just before the ledger shows it. So this waits for a write of the cache's own keys, and has a write of any label
     * leave a later moment, as it does for a cache that holds the label.
     */
    public final long settledMoment() {
        cache.group.dependants.addHolder(cache, labels);
        long now = Moments.now();
        cache.entries.awaitTurn();
        return now;
    }

    /** Whether somebody else wrote the key or a label since then. It runs the application's predicates. */
    public final boolean isWrittenSince(Key key, long moment) {
        return isKeyWritten(key, moment)
                || cache.group.ledger.isAnyWritten(labels, moment, writer)
                || cache.predicates.anyMatches(key.object(), moment, writer);
    }

    private boolean isKeyWritten(Key key, long moment) {
        Ledger ledger = cache.group.ledger;
        return moment != Moments.NEVER
                && !ledger.isQuietSince(moment)
                && (ledger.isWritten(cache.labelOf(key), moment, losesTo, writer)
                        || ledger.isWritten(Labels.clear(cache.section), moment, losesTo, writer));
    }

    // Sharing

    /** Rule 19: readies the value for the other instances. Serializing is the application's code, so this precedes the lock. */
    final void pack(SharedValues shared, Write write) {
        if (doubtful || local) {
            return;
        }
        long now = cache.entries.now();
        long start = write.start(now);
        long expiry = write.deadline(now);
        long freshUntil = write.entry(now).freshUntil();
        SharedValues.Copy copy = new SharedValues.Copy(
                write.value(),
                labels,
                write.kind() == Write.Kind.NO_ROW,
                !write.kind().isFill(),
                now - start,
                expiry == Lifetimes.NEVER ? expiry : expiry - start);
        long keep = Math.min(
                freshUntil == Lifetimes.NEVER ? freshUntil : freshUntil - now,
                cache.entries.settings().lifetimes().afterAccessNanos());
        parcel = shared.pack(write.key().object(), cache.labelOf(write.key()), copy, keep, Math.min(firstRead, since));
    }

    /** The cache's lock orders the value among the writes of its key, but not among those of its labels. */
    private void queueParcel() {
        if (parcel != null && verdict == Verdict.CURRENT) {
            parcel.queueIf(() -> !cache.group.ledger.isAnyWritten(labels, since, writer));
        }
        parcel = null;
    }

    /** Whether the author itself sends what it has queued, together with more. */
    protected boolean flushesLater() {
        return false;
    }

    // Recording

    @Override
    public final @Nullable Runnable record(Write put) {
        Runnable followUp = record(new Invalidation.OfKey(put.key()), change == Change.PUT_AFTER_MISS ? put : null);
        queueParcel();
        return followUp;
    }

    @Override
    public final @Nullable Runnable record(Invalidation invalidation) {
        return record(invalidation, null);
    }

    /** Returns the work that carries the change to other instances and to dependent entries, if there is any. */
    private @Nullable Runnable record(Invalidation invalidation, @Nullable Write loadedByHand) {
        CacheGroup group = cache.group;
        Sharing sharing = local ? null : group.sharing;
        long label = cache.labelOf(invalidation);
        boolean unnamed = sharing != null && sharing.isUnnamed(invalidation);
        if (sharing != null) {
            sharing.beforeWrite(unnamed ? Labels.someKey(cache.section) : label, change, writer);
        }
        if (unnamed) {
            group.ledger.record(Labels.someKey(cache.section), change, writer);
        }
        if (invalidation instanceof Invalidation.Matching matching) {
            cache.predicates.add(matching.keys(), writer);
        } else if (invalidation instanceof Invalidation.All) {
            group.ledger.record(Labels.clear(cache.section), change, writer);
        }
        group.ledger.record(label, change, writer);
        if (sharing == null && !group.dependants.mayExistFor(label)) {
            return null;
        }
        return () -> {
            if (sharing != null) {
                sharing.announce(cache, invalidation, loadedByHand);
            }
            group.dependants.evict(label, change, writer);
            if (unnamed) {
                group.dependants.evict(Labels.someKey(cache.section), change, writer);
            }
        };
    }

    @Override
    public final long[] labels() {
        return labels;
    }

    @Override
    public final long[] coarseLabels() {
        return Labels.coarse(labels);
    }

    @Override
    public final long deadline() {
        return deadline;
    }
}
