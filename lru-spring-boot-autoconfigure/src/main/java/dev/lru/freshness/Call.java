package dev.lru.freshness;

import dev.lru.core.load.Body;
import dev.lru.core.load.Driver;
import dev.lru.core.load.Pending;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.OwnWrites;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Scope;
import dev.lru.freshness.transaction.Transaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call of an annotated method or of a loader, from its first lookup until its result is stored. It knows how old its
 * data may be, which cached values its method used, and what became of the transactions inside it.
 */
public class Call extends Driver {

    public final Freshness freshness;

    final @Nullable Transaction transaction;

    /** Its transaction, or else its web request. */
    final @Nullable Scope scope;

    final @Nullable Call outer;
    final @Nullable Call origin;
    final long begunAt;

    /** When the method's data may first have been read. A publisher that it reads may move this back. */
    long since;

    @Nullable
    Lookup lastLookup;

    /** A bulk call's one wait for all the keys that other instances are loading. */
    @Nullable
    Pending loadsElsewhere;

    /** The tags and lifetime of the value that a direct call's loader returns. */
    Extras extras = Extras.NONE;

    /** Null unless the method is running, and a cache cares what it reads from the database. */
    @Nullable
    SourceReads sourceReads;

    private final int rollbacks;
    private final boolean stores;
    private @Nullable OwnWrites ownWrites;
    private volatile @Nullable Reads reads;
    private volatile boolean rolledBack;
    private volatile boolean doubtful;
    private volatile boolean declined;
    private volatile boolean expectsTags;

    /** @param stores whether it may fill or put */
    protected Call(CallStart start, boolean sharesFuture, boolean stores) {
        super(sharesFuture);
        this.stores = stores;
        freshness = start.freshness();
        transaction = start.transaction();
        scope = transaction != null ? transaction : start.request();
        outer = start.outer();
        origin = start.origin();
        since = start.since();
        begunAt = start.begunAt();
        rollbacks = transaction == null ? 0 : transaction.rollbacks();
        neededBy(outer);
        if (origin != null) {
            continueFrom(origin);
        } else if (transaction != null && stores) {
            transaction.expectValues();
        }
    }

    // Publishers

    /** Whether its readers and their transactions are known only once its publisher is subscribed to. */
    protected boolean returnsPublisher() {
        return false;
    }

    public final boolean isSubscription() {
        return origin != null;
    }

    /**
     * The start of a subscription to the publisher that this call returns.
     *
     * @param reactive the subscriber's transaction, if it has one
     * @param reader the call whose publisher the subscriber is part of, if any
     */
    public final CallStart subscription(@Nullable Transaction reactive, @Nullable Call reader) {
        Transaction bound = reactive != null ? reactive : freshness.transaction(Caller.current());
        Transaction own = bound != null ? bound : transaction;
        return new CallStart(freshness, own, null, reader, this, freshness.readingSince(own, since), begunAt);
    }

    private void continueFrom(Call call) {
        Transaction left = call.transaction;
        rolledBack = call.isRolledBack() || (left != null && left != transaction && left.isOpen());
        doubtful = call.doubtful;
        ownWrites = call.ownWrites;
        Reads earlier = call.reads;
        if (earlier != null) {
            earlier.addTo(reads());
        }
    }

    /** The start of the same call, made anew for a subscriber whose transaction must not get what this one found. */
    public final CallStart restart(Transaction reactive, @Nullable Call reader) {
        return CallStart.in(freshness, reactive, null, reader != null ? reader : outer);
    }

    /** Whether the entries that this call found may be given to the transaction, which it did not know of then. */
    public final boolean isValidIn(Transaction reactive) {
        for (Lookup lookup = reactive == transaction ? null : lastLookup; lookup != null; lookup = lookup.previous) {
            if (lookup.isOutdatedIn(reactive)) {
                return false;
            }
        }
        return true;
    }

    /** Takes over a lookup that was made before this call. */
    public final void addLookup(Hit hit) {
        lastLookup = new Lookup(this, hit);
    }

    /** Says that the reader waits for this call's result. Throws if that closes a cycle. */
    public final void awaitedBy(Call reader, CompletableFuture<?> result) {
        enterWaitOf(reader, result);
    }

    // The method

    /** Cached values that the method uses on this thread are noted. */
    @Override
    protected final @Nullable Object run(Body method) throws Throwable {
        // A publisher's work comes with each subscription.
        LoadObserver observer = freshness.loadObserver;
        String loading = observer.isWatching() && (sharesFuture() || !returnsPublisher()) ? loadingCache() : null;
        Body noting = () -> runAsCurrent(method);
        Body observed = loading == null ? noting : () -> observer.observe(loading, noting);
        Consumer<SourceReads> atEachSourceLoad = freshness.atEachSourceLoad;
        if (atEachSourceLoad == null && loadsForAutoEvict()) {
            throw new IllegalStateException(
                    "The cache '" + loadingCache() + "' has autoEvict, but no DataSource is watched, so"
                            + " no write would evict from it. Set lru.defaults.auto-evict or lru.caches.<name>.auto-evict to true.");
        }
        return atEachSourceLoad == null
                ? Caller.current().within(this, observed)
                : SourceReads.around(this, atEachSourceLoad, observed);
    }

    final boolean loadsForAutoEvict() {
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            if (lookup.cache.entries.settings().features().autoEvict()) {
                return true;
            }
        }
        return false;
    }

    /** Begins to observe a subscription's load. Null if it has none, or nobody follows it. */
    public final LoadObserver.@Nullable Span observeLoad(@Nullable Object inContext) {
        String loading = loadingCache();
        return loading == null ? null : freshness.loadObserver.begin(loading, inContext);
    }

    /** The name of the first cache that the method runs for. */
    private @Nullable String loadingCache() {
        String first = null;
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            first = lookup.isLoading() ? lookup.cache.name : first;
        }
        return first;
    }

    /** Gives the value that this call's loader returns its tags and lifetime. */
    public final void annotate(Extras added) {
        extras = added;
    }

    /** Says that the result will have tags, and that a caller who joins the load cannot load for itself afterwards. */
    public final void expectTags() {
        expectsTags = true;
    }

    // Doubts

    /** Says that work inside the method was rolled back, so that neither its loads nor its puts are stored. */
    public final void rolledBack() {
        rolledBack = true;
    }

    /** Says that the result may be out of date. It is loaded into no cache, nor is what is computed from it. */
    public final void doubt() {
        doubtful = true;
    }

    /** Keeps the result itself from every cache and every other caller. What is computed from it may be stored. */
    public final void decline() {
        declined = true;
    }

    /** Hears that a transaction which may write has ended inside the method. */
    void transactionEnded(boolean committed) {
        if (!committed) {
            rolledBack();
        }
    }

    private boolean isRolledBack() {
        return rolledBack || (transaction != null && (transaction.rollbacks() != rollbacks || transaction.isSpoiled()));
    }

    final boolean mayPutIn(GuardedCache cache) {
        return !declined && !(cache.transactional ? isRolledBack() : rolledBack);
    }

    final boolean mayFill(GuardedCache cache) {
        return !doubtful && mayPutIn(cache);
    }

    /** Whether a value that the method has used, or any tag or table that it may yet name, has been written since. */
    final boolean usesOutdatedValue(Ledger ledger) {
        Reads used = reads;
        return !ledger.isQuietSince(since)
                && ((used != null && ledger.isAnyWritten(used.labels(), since, writer()))
                        || (sourceReads != null
                                && sharesFuture()
                                && ledger.isWritten(Labels.whole(Labels.ANY_TABLE), since, Change.EVICT, writer()))
                        || (expectsTags && ledger.isWritten(Labels.whole(Labels.TAGS), since, Change.EVICT, writer())));
    }

    // Its own writes

    final boolean stores() {
        return stores;
    }

    /** Racy on purpose: a write that is lost here only counts as foreign. */
    final OwnWrites ownWrites() {
        if (ownWrites == null) {
            ownWrites = new OwnWrites(outer == null ? null : outer.ownWrites());
        }
        return ownWrites;
    }

    /** Excuses what the call and the calls inside it have written so far. */
    final Writer writer() {
        return ownWrites == null ? Writer.NOBODY : ownWrites;
    }

    // What it read

    /** Whether another call's value may come to rest on this one's. */
    public final boolean isRead() {
        return hasReaders() || returnsPublisher();
    }

    final @Nullable Reads readsSoFar() {
        return reads;
    }

    final synchronized Reads reads() {
        Reads present = reads;
        if (present == null) {
            present = new Reads();
            reads = present;
        }
        return present;
    }

    /** The calls that get this one's result, as far as they are known. */
    private List<Call> readers() {
        Call atTheCall = origin == null || origin.outer == outer ? null : origin.outer;
        if (outer == null) {
            return atTheCall == null ? List.of() : List.of(atTheCall);
        }
        return atTheCall == null ? List.of(outer) : List.of(outer, atTheCall);
    }

    private boolean hasReaders() {
        return outer != null || (origin != null && origin.outer != null);
    }

    /** Lets the readers inherit what this call used. Call it before they get the result. */
    public final void passOn() {
        if (hasReaders()) {
            readers().forEach(this::passOnTo);
        }
    }

    /** Lets one more reader inherit what this call used. */
    public final void passOnTo(Call reader) {
        for (Call call = this; call != null; call = call.origin) {
            for (Lookup lookup = call.lastLookup; lookup != null; lookup = lookup.previous) {
                reader.reads().add(lookup.cache, lookup.key, lookup.entry());
            }
        }
        Reads used = reads;
        if (used != null) {
            used.addTo(reader.reads());
        }
        if (doubtful || rolledBack) {
            reader.doubt();
        }
        synchronized (reader) {
            // A publisher may have been made, and have looked its key up, long before the reader began.
            reader.since = Math.min(reader.since, since);
        }
    }

    /** Lets the readers inherit tags that no entry of this call carries. */
    public final void passOnTags(Extras tags) {
        // The readers of a shared publisher come later, and inherit what the call itself has read.
        (returnsPublisher() ? List.of(this) : readers())
                .forEach(reader -> reader.reads().add(tags.labelsIn(freshness.group)));
    }

    /** Lets the readers depend on a key that this call did not look up. A null key stands for any. */
    public final void passOnKey(CacheView cache, @Nullable Object key) {
        GuardedCache guarded = cache.guarded;
        for (Call reader : readers()) {
            if (key == null) {
                reader.reads().add(new long[] {Labels.whole(guarded.section)});
            } else {
                reader.reads().add(guarded, guarded.entries.key(key), null);
            }
        }
    }

    /** Says that the readers have taken a part of the result and left, before anybody can tell what it rests on. */
    public final void doubtReaders() {
        readers().forEach(Call::doubt);
    }

    @Override
    public void end() {
        super.end();
        passOn();
    }
}
