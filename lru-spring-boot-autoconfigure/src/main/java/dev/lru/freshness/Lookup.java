package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Pending;
import dev.lru.core.load.Work;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key of one cache that a {@link Call} looks up, and the author of its value if the call has to load it. */
public final class Lookup extends Author implements Work {

    /** The wait of a caller that wants one load for each key whatever happens, and shares that load's failure. */
    public static final long UNLIMITED = Load.UNLIMITED;

    /** Stands for the pool of a reactive transaction's connection. */
    private static final List<Object> REACTIVE_POOL = List.of(Transaction.class);

    final @Nullable Lookup previous;
    final CacheView view;
    final Key key;

    private final Call call;
    private final Purpose purpose;
    private @Nullable Load load;
    private Collection<Object> pools = List.of();

    /** The call's transaction, if that has changed anything. */
    private @Nullable Transaction changing;

    private boolean keyIsHidden;
    private boolean loading;

    /** What was found or stored. */
    private @Nullable Entry entry;

    /** The look among the shared values, once the heap has had neither a value nor a load to wait for. */
    private volatile @Nullable SharedRead sharedRead;

    private boolean mayFetch = true;
    private boolean fetching;

    /** The longest wait for another instance's load, or 0 if there is to be none, or no more. */
    private long waitElsewhereNanos;

    /** Whether the load is one that other instances may wait for. */
    private boolean offersLoad;

    /** @param bulk whether the key is one of many that the call loads together */
    public Lookup(Call call, CacheView view, Object key, boolean bulk) {
        this(call, view, view.guarded.entries.key(key), bulk ? Purpose.BULK_LOAD : Purpose.LOAD);
    }

    /** The same key as it was then, for a subscription. */
    public Lookup(Call call, Lookup earlier) {
        this(call, earlier.view, earlier.key, earlier.purpose);
    }

    /** A lookup that has been made already. */
    Lookup(Call call, Hit hit) {
        this(call, hit.cache, hit.key, Purpose.LOAD);
        entry = hit.entry;
    }

    private Lookup(Call call, CacheView view, Key key, Purpose purpose) {
        super(view.guarded, Change.PUT);
        this.call = call;
        this.view = view;
        this.key = key;
        this.purpose = purpose;
        reading(call.since, call.begunAt);
        previous = call.lastLookup;
        call.lastLookup = this;
    }

    /** The value, counted as a hit, or {@code ABSENT}, counted as nothing. It takes no lock, and begins no load. */
    public @Nullable Object hit() {
        return take(view.find(key, call.transaction, purpose));
    }

    /** Whether what was found only says that the key has no row. */
    public boolean foundNoRow() {
        return entry != null && entry.rowless();
    }

    public void countMiss() {
        cache.entries.count(key, false);
    }

    /** The longest that a plain call waits for another's load. */
    public long maxWaitNanos() {
        return cache.entries.settings().maxLoadWaitNanos();
    }

    /**
     * Makes the key's load, which {@link #lookUp} begins. It is shared only with callers that may see whatever it reads.
     *
     * @param acceptsStale false if the method changes data, so that no old value may hide its failure
     */
    public Lookup prepare(long maxWaitNanos, boolean acceptsStale) {
        cache.markAsCache(true);
        Transaction transaction = cache.transactional ? call.transaction : null;
        Transaction holder = transaction == null ? null : transaction.holder();
        if (transaction != null && transaction.hasChanges()) {
            changing = transaction;
            keyIsHidden = transaction.hides(cache, key);
        }
        if (holder != null) {
            // A held value is stored long after its key object could have been changed.
            cache.labelOf(key);
        } else if (maxWaitNanos != UNLIMITED) {
            pools = call.isSubscription() && call.transaction != null
                    ? REACTIVE_POOL
                    : call.freshness.transactions().poolsInUse();
        }
        load = cache.entries.load(key, purpose, call, this);
        load.shareWith(holder != null ? holder : Load.EVERYONE, maxWaitNanos);
        if (holder == null && maxWaitNanos > 0 && cache.shared() != null) {
            offersLoad = true;
            // No instance can see a cycle of waits that passes through another. Only these calls could be part of one.
            boolean holdsOtherLoads = call.outer != null || purpose == Purpose.BULK_LOAD;
            waitElsewhereNanos = holdsOtherLoads ? Math.min(maxWaitNanos, maxWaitNanos()) : maxWaitNanos;
        }
        if (!acceptsStale) {
            load.refuseStale();
        }
        return this;
    }

    @Override
    public @Nullable Object lookUp(boolean mayWait) {
        Entry own = call.scope == null ? null : view.own(key, call.scope, since, purpose);
        if (!mayWait) {
            waitElsewhereNanos = 0;
        }
        return own != null ? take(own) : fetchIfMissing(outcomeOf(load().lookUp(mayWait)));
    }

    void skipFetch() {
        mayFetch = false;
    }

    /** Rule 19: the load has begun, so this instance's other callers share the one fetch. */
    private @Nullable Object fetchIfMissing(@Nullable Object step) {
        if (step != ABSENT || cache.shared() == null || !mayFetch || keyIsHidden) {
            return step;
        }
        SharedValues.Offer offer =
                pools.isEmpty() ? SharedValues.Offer.A_LOAD : SharedValues.Offer.A_LOAD_WITH_A_CONNECTION;
        SharedRead read = SharedRead.begin(cache, key, offersLoad ? offer : SharedValues.Offer.NOTHING);
        if (read == null) {
            return step;
        }
        sharedRead = read;
        fetching = true;
        return read.fetch.reply();
    }

    private @Nullable Object afterFetch(SharedRead read) {
        entry = read.take(purpose, load, changing);
        Pending elsewhere = entry == null && waitElsewhereNanos > 0
                ? read.fetch.loadElsewhere(waitElsewhereNanos, call.loadsElsewhere)
                : null;
        waitElsewhereNanos = 0;
        fetching = elsewhere != null;
        if (elsewhere != null && purpose == Purpose.BULK_LOAD) {
            call.loadsElsewhere = elsewhere;
            // A bulk call waits for all its keys at once, so nobody may wait for it in turn.
            load().stopSharing();
        }
        if (entry != null) {
            loading = false;
            return view.copyOut(entry.value());
        }
        return elsewhere != null ? elsewhere : ABSENT;
    }

    /** If the caller now loads for itself, that load begins only now. */
    @Override
    public @Nullable Object resume(boolean mayWait) {
        if (fetching) {
            return afterFetch(requireNonNull(sharedRead));
        }
        if (!call.isSubscription()) {
            long now = Moments.now();
            reading(since < begunAt ? since : now, now);
        }
        Object step = outcomeOf(load().resume(mayWait));
        if (load().foundStaleEntry()) {
            call.doubt();
        }
        if (waitElsewhereNanos < UNLIMITED - 1) {
            // The caller has had its wait.
            waitElsewhereNanos = 0;
        }
        return purpose == Purpose.BULK_LOAD ? step : fetchIfMissing(step);
    }

    private @Nullable Object outcomeOf(@Nullable Object step) {
        entry = load().found();
        loading = step == ABSENT;
        return view.copyOut(step);
    }

    private @Nullable Object take(@Nullable Entry found) {
        entry = found;
        return found == null ? ABSENT : view.copyOut(found.value());
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        if (loading) {
            fill(result, call.extras);
        }
        return result;
    }

    /** Stores the loaded value if the rules allow, or leaves it to the transaction that may have to take it back. */
    public void fill(@Nullable Object value, Extras extras) {
        Object kept = call.mayFill(cache) ? view.copyIn(value) : ABSENT;
        boolean trusted = kept != ABSENT;
        doubtful(!trusted).by(call.writer());
        if (call.since < call.begunAt) {
            since = call.since;
        }
        Reads.describe(this, call.readsSoFar(), extras);
        Load ending = loading ? load : null;
        Write write = cache.entries.prepare(purpose.fillOf(value), key, trusted ? kept : value, ending, this);
        loading = false;
        if (call.isRead()) {
            entry = write.entry(cache.entries.now());
        }
        Transaction transaction = call.transaction;
        Transaction holder = transaction != null && trusted && cache.transactional ? transaction.holder() : null;
        if (holder != null && holder.hold(write, this)) {
            if (ending != null) {
                ending.handOver(write);
            }
            return;
        }
        if (holder != null) {
            // The transaction ended this very moment, on another thread.
            doubtful(true);
        } else if (transaction != null && !cache.transactional) {
            transaction.spare(cache, key);
        }
        cache.publish(write, this);
        withdrawOffer();
        if (verdict() == Verdict.STALE && call.scope != null) {
            call.scope.keepIfOvertaken(write, this);
        }
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        if (!loading) {
            return ABSENT;
        }
        Object old = outcomeOf(load().standIn(failure));
        loading = false;
        return old;
    }

    /** Ends the load or the wait without a value, if it has not ended. */
    public void abandon() {
        if (load != null) {
            load.abandon();
        }
        withdrawOffer();
    }

    private void withdrawOffer() {
        SharedRead read = sharedRead;
        if (read != null) {
            read.fetch.release();
        }
    }

    /** A load's value goes out when its call ends, so that a bulk call needs one round trip. */
    @Override
    protected boolean flushesLater() {
        return load != null;
    }

    @Override
    public void sharingEnded() {
        SharedValues shared = cache.shared();
        if (shared != null) {
            withdrawOffer();
            shared.flush();
        }
    }

    private Load load() {
        return requireNonNull(load);
    }

    boolean isLoading() {
        return loading;
    }

    @Nullable
    Entry entry() {
        return entry;
    }

    /** Whether the transaction has made what was found out of date. */
    boolean isOutdatedIn(Transaction transaction) {
        return entry != null
                && view.isChangedBy(transaction)
                && (transaction.hides(cache, key) || transaction.hidesAny(entry.labels()));
    }

    // What the engine asks

    @Override
    public boolean hides(long[] labels) {
        return changing != null && (keyIsHidden || changing.hidesAny(labels));
    }

    /**
     * Rule 12: a caller that holds a connection waits only for a load that has its own from the same pool. Any other
     * load might be waiting for the very connections that its waiters hold.
     */
    @Override
    public boolean mayWaitFor(Guard runningLoad) {
        return runningLoad instanceof Lookup other
                ? other.pools.containsAll(pools) && !other.isLost()
                : pools.isEmpty();
    }

    /** Whether its value is known to serve nobody else. A transaction's own callers can still use an old snapshot's. */
    private boolean isLost() {
        return (changing == null && mayHaveLostKey(key)) || call.usesOutdatedValue(cache.group.ledger);
    }
}
