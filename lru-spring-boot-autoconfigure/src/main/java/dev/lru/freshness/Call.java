package dev.lru.freshness;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Loader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of an annotated method or of a loader, from its first lookup until its result is stored. It knows how old its
 * data may be, which cached values its method used, and what became of the transactions inside it.
 */
public final class Call extends Load.Owner {

    /** The call whose method made this one. */
    final @Nullable Call outer;

    final @Nullable Transaction transaction;

    final Freshness freshness;

    /** When the method's data may first have been read, and whether that is before its lookups. */
    private long since;

    private boolean readEarlier;

    private final int rollbacks;

    /** Whether it began in a callback after its transaction's end, where nothing is known to commit. */
    private final boolean afterTheEnd;

    /** For a subscription, the call that returned the publisher. */
    private final @Nullable Call origin;

    private boolean forPublisher;
    private long id = Journal.NOBODY;
    private @Nullable Lookup lastLookup;
    private volatile @Nullable Reads reads;
    private volatile boolean doubtful;
    private volatile boolean declined;
    private volatile boolean expectsTags;
    private @Nullable PendingWrites writes;
    private Extras extras = Extras.NONE;

    /** Begins a call on this thread. */
    public Call(Freshness freshness) {
        this(freshness, Caller.current());
    }

    private Call(Freshness freshness, Caller caller) {
        this(freshness, freshness.transaction(caller), caller.call(), null);
    }

    private Call(Freshness freshness, @Nullable Transaction transaction, @Nullable Call outer, @Nullable Call origin) {
        this.freshness = freshness;
        this.transaction = transaction;
        this.outer = outer;
        this.origin = origin;
        freshness.settleEndedWrites();
        long now = Moments.now();
        long earliest = freshness.readingSince(transaction, now);
        since = earliest;
        readEarlier = earliest < now;
        rollbacks = transaction == null ? 0 : transaction.rollbacks();
        afterTheEnd = transaction != null && !transaction.isOpen();
    }

    /**
     * Begins a subscription to the publisher that this call returns.
     *
     * @param reactive the subscriber's transaction, if it has one
     * @param reader the call whose publisher the subscriber is part of, if any
     */
    public Call subscribe(@Nullable Transaction reactive, @Nullable Call reader) {
        Transaction bound = reactive != null ? reactive : freshness.transaction(Caller.current());
        Call subscription = new Call(freshness, bound != null ? bound : transaction, reader, this);
        subscription.since = Math.min(subscription.since, since);
        subscription.readEarlier = true;
        subscription.doubtful = isDoubtful()
                || (transaction != null && transaction != subscription.transaction && transaction.isOpen());
        subscription.id = id;
        Reads earlier = reads;
        if (earlier != null) {
            earlier.addTo(subscription.reads());
        }
        if (writes != null) {
            subscription.writes = writes.continuedIn(subscription);
        }
        return subscription;
    }

    /** Begins the call anew for a subscriber whose transaction must not get what this one found. */
    public Call again(Transaction reactive, @Nullable Call reader) {
        Call again = new Call(freshness, reactive, reader != null ? reader : outer, null);
        again.doubtful = doubtful;
        return again;
    }

    /** The call that a hit belongs to, made after the fact. It was in no other call. */
    public static Call of(Hit hit) {
        Call call = new Call(hit.cache().freshness, null, null, null).forPublisher();
        call.since = hit.moment();
        call.add(new Lookup(call, hit.cache(), hit.key(), null)).use(hit.entry());
        return call;
    }

    public boolean isSubscription() {
        return origin != null;
    }

    /** Whether the entries that this call found may be given to the transaction, which it did not know of then. */
    public boolean isValidIn(Transaction reactive) {
        if (reactive == transaction || !reactive.hasChanges()) {
            return true;
        }
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            if (lookup.isOutdatedIn(reactive)) {
                return false;
            }
        }
        return true;
    }

    public Lookup lookUp(GuardedCache cache, Object key) {
        return add(new Lookup(this, cache, cache.key(key), lastLookup));
    }

    /** The same key as it was then. */
    public Lookup lookUpAgain(Lookup earlier) {
        return add(new Lookup(this, earlier.cache, earlier.key, lastLookup));
    }

    private Lookup add(Lookup lookup) {
        lastLookup = lookup;
        return lookup;
    }

    /** The puts and evicts that the call makes. */
    public PendingWrites writes() {
        if (writes == null) {
            id = Journal.newWriter();
            writes = new PendingWrites(this);
        }
        return writes;
    }

    /** Runs the method. Cached values that it uses on this thread are noted. */
    public @Nullable Object run(Loader.Body method) throws Throwable {
        // A publisher's work comes with each subscription.
        GuardedCache loading = forPublisher ? null : loadingCache();
        return loading == null || !loading.freshness.loadObserver.isWatching()
                ? runNoting(method)
                : loading.observe(() -> runNoting(method));
    }

    /** Begins to observe a subscription's load. Null if it has none, or nobody follows it. */
    public LoadObserver.@Nullable Span observeLoad(@Nullable Object inContext) {
        GuardedCache loading = loadingCache();
        return loading == null ? null : loading.freshness.loadObserver.begin(loading.name(), inContext);
    }

    /** The first cache that the method runs for. */
    private @Nullable GuardedCache loadingCache() {
        GuardedCache first = null;
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            first = lookup.isRunning() ? lookup.cache : first;
        }
        return first;
    }

    private @Nullable Object runNoting(Loader.Body method) throws Throwable {
        Lookup last = lastLookup;
        if (last != null && last.previous != null) {
            return Caller.current().within(this, () -> Load.runTogether(runningLoads(), method));
        }
        return Caller.current()
                .within(
                        this,
                        last != null && last.isRunning() ? () -> last.load().run(method) : method);
    }

    private List<Load> runningLoads() {
        List<Load> loads = new ArrayList<>();
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            if (lookup.isRunning()) {
                loads.add(lookup.load());
            }
        }
        return loads;
    }

    /** A load of this call, for the loads inside it that begin on other threads. */
    @Nullable
    Load anyLoad() {
        List<Load> loads = runningLoads();
        return !loads.isEmpty() ? loads.get(0) : outer == null ? null : outer.anyLoad();
    }

    /** Says that the reader's load waits for this call's result. Throws if that closes a cycle. */
    public void awaitedBy(Call reader, CompletableFuture<?> result) {
        Load needing = reader.anyLoad();
        Lookup last = lastLookup;
        if (needing != null && last != null && !result.isDone()) {
            last.load().awaitedBy(needing, result);
        }
    }

    /** Says that the call's readers and their transactions are known only once its publisher is subscribed to. */
    public Call forPublisher() {
        forPublisher = true;
        return this;
    }

    /** Keeps the call's result from every cache and every other caller. */
    public void doubt() {
        doubtful = true;
    }

    /** Keeps the result itself from every cache and every other caller. What is computed from it may be stored. */
    public void decline() {
        declined = true;
    }

    boolean isDoubtful() {
        return doubtful || (transaction != null && (transaction.rollbacks() != rollbacks || transaction.isSpoiled()));
    }

    /** Whether the key was written between the moment at which the method's data may have been read and its lookup. */
    boolean mayReadOldDataOf(GuardedCache cache, Key key) {
        return readEarlier && cache.isWritten(key, since, Change.PUT_AFTER_MISS);
    }

    /** Says that the result will have tags, and that a caller who joins the load cannot load for itself afterwards. */
    public void expectTags() {
        expectsTags = true;
    }

    /** Whether it rests on a value that has been written since. */
    @Override
    protected boolean isOutdated() {
        Journal journal = freshness.journal;
        Reads used = reads;
        return !journal.isQuietSince(since)
                && ((used != null && journal.isAnyWritten(used.labels(freshness), since, writerId()))
                        || (expectsTags
                                && journal.isWritten(Labels.whole(Labels.TAGS), since, writerId(), Change.EVICT)));
    }

    boolean isAfterTheEnd() {
        return afterTheEnd;
    }

    /** Gives the value that this call's loader returns its tags and lifetime. */
    public void annotate(Extras extras) {
        this.extras = extras;
    }

    Extras extras() {
        return extras;
    }

    /** Tells the calls on this thread that a transaction inside their methods has ended. */
    public static void transactionEnded(Transaction ended, boolean committed) {
        for (Call call = Caller.current().call(); call != null && !ended.isReadOnly(); call = call.outer) {
            if (!committed) {
                call.doubt();
            }
            if (call.writes != null) {
                call.writes.sawTransaction();
            }
        }
    }

    /** Has the calls on this thread evict now what they will write later, since callbacks of a commit are about to run. */
    public static void evictAhead() {
        for (Call call = Caller.current().call(); call != null; call = call.outer) {
            if (call.writes != null) {
                call.writes.evictAhead();
            }
        }
    }

    /** Has the transaction read past every cache where a call on this thread has changed a key that is not known yet. */
    public static void hideUnknownKeysFrom(Transaction transaction) {
        for (Call call = Caller.current().call(); call != null; call = call.outer) {
            if (call.writes != null) {
                call.writes.cachesWithUnknownKeys().forEach(transaction::hide);
            }
        }
    }

    void spare(GuardedCache cache, Key key) {
        if (writes != null) {
            writes.spare(cache, key);
        }
    }

    void read(GuardedCache cache, Key key, @Nullable Entry found) {
        reads().add(cache, key, found);
    }

    synchronized Reads reads() {
        Reads present = reads;
        if (present == null) {
            present = new Reads();
            reads = present;
        }
        return present;
    }

    /** Whether another call's value will rest on this one's. */
    boolean isRead() {
        return outer != null || forPublisher || (origin != null && origin.outer != null);
    }

    long writerId() {
        return transaction != null ? transaction.id : id;
    }

    /** Its own, or for a blocking call with none, every reactive one that it might be part of. */
    Collection<Transaction> transactions() {
        if (origin == null) {
            return freshness.transactionsAround(transaction);
        }
        return Stream.of(transaction, origin.transaction)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Describes a value that the method has returned. */
    Author authorOf(GuardedCache cache, Key key, Extras added, Change change, boolean keyIsWatched) {
        Author author = new Author(cache, writerId(), change);
        author.labelsSince = since;
        author.keySince = keyIsWatched && !readEarlier ? Moments.NEVER : author.labelsSince;
        author.doubtful = declined || (cache.holdsLoads() ? isDoubtful() : doubtful);
        Reads.describe(author, key, reads, added);
        return author;
    }

    /** Its loads go on, but nobody waits for them any longer. */
    public void stopSharing() {
        runningLoads().forEach(Load::stopSharing);
    }

    /** Ends the call's loads without a value, if they have not ended. */
    public void abandonLoads() {
        for (Lookup lookup = lastLookup; lookup != null; lookup = lookup.previous) {
            lookup.abandon();
        }
    }

    /** Lets the calls that used this one inherit what it used. Call it before they get the result. */
    public void passOn() {
        if (outer != null || origin != null) {
            readers().forEach(this::passOn);
        }
    }

    /** Lets them inherit the tags of a result that is not stored. The tags are worked out only if there are any. */
    public void passOnTags(Supplier<Extras> unstored) {
        readers().forEach(reader -> reader.reads().add(freshness, unstored.get().labelsIn(freshness)));
    }

    /** Says that they have taken a part of the result and left, before anybody can tell what it rests on. */
    public void doubtReaders() {
        readers().forEach(Call::doubt);
    }

    private List<Call> readers() {
        Call atTheCall = origin == null || origin.outer == outer ? null : origin.outer;
        if (outer == null) {
            return atTheCall == null ? List.of() : List.of(atTheCall);
        }
        return atTheCall == null ? List.of(outer) : List.of(outer, atTheCall);
    }

    /** Lets one more reader inherit what this call used. */
    public void passOn(Call reader) {
        for (Call call = this; call != null; call = call.origin) {
            for (Lookup lookup = call.lastLookup; lookup != null; lookup = lookup.previous) {
                lookup.passOn(reader);
            }
        }
        Reads used = reads;
        if (used != null) {
            used.addTo(reader.reads());
        }
        if (doubtful) {
            reader.doubt();
        }
        synchronized (reader) {
            // A publisher may have been made, and have looked its key up, long before the reader began.
            reader.since = Math.min(reader.since, since);
        }
    }

    /** Releases whatever the call still holds. */
    public void end() {
        try {
            if (writes != null) {
                writes.methodEnded();
            }
        } finally {
            abandonLoads();
            passOn();
        }
    }
}
