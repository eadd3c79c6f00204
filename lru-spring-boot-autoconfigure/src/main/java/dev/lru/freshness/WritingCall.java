package dev.lru.freshness;

import static java.util.Objects.requireNonNullElseGet;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.load.Work;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Changes;
import dev.lru.freshness.transaction.Transaction;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * A call that may put and evict. Most of its writes are made when its method returns, yet its change may reach the
 * database before that, or although the method never returns.
 */
public abstract class WritingCall extends Call {

    /** For so long, a statement whose subscriber has cancelled may still land. */
    private static final long CANCELLED_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final GuardedCache[] NO_CACHES = {};

    /** Set only while {@link RunningWrites} asks. */
    volatile boolean ended;

    /** Whether it began in a callback after its transaction's end, where nothing is known to commit. */
    private final boolean afterTheEnd;

    /** The caches that an Error among its writes would leave with old values. */
    private GuardedCache[] atStake = NO_CACHES;

    /** The evicts to repeat when the method ends. */
    private volatile @Nullable Changes changes;

    private volatile boolean keptOpen;
    private volatile boolean sawTransaction;
    private volatile boolean methodEnded;
    private volatile boolean cancelled;

    protected WritingCall(CallStart start, boolean sharesFuture, boolean stores) {
        super(start, sharesFuture, stores);
        afterTheEnd = transaction != null && !transaction.isOpen();
        if (origin instanceof WritingCall call) {
            if (call.atStake.length > 0) {
                joinRunningWrites();
            }
            atStake = call.atStake;
            Changes early = call.changes;
            if (early != null) {
                early.addTo(changes());
                if (transaction != null && transaction != call.transaction) {
                    transaction.change(freshness.group, early::addTo);
                }
            }
        }
    }

    /** Evicts, without a result, every key that the call is going to write. */
    protected abstract void evictWhatWillBeWritten();

    /** Names a cache that the call is going to write. */
    public final void willWrite(CacheView cache) {
        joinRunningWrites();
        atStake = atStake.length == 0 ? cache.alone : ObjectUtils.addObjectToArray(atStake, cache.guarded);
    }

    /** Says that the call is going to evict tags in this manager. */
    public final void willEvictTags(Freshness manager) {
        joinRunningWrites();
        atStake = atStake.length == 0
                ? manager.group.caches()
                : Stream.of(atStake, manager.group.caches())
                        .flatMap(Arrays::stream)
                        .toArray(GuardedCache[]::new);
    }

    /** A publisher writes only in its subscriptions, and the call that returns it never ends. */
    private void joinRunningWrites() {
        if (Caller.followsWriters && atStake.length == 0 && (origin != null || !returnsPublisher())) {
            RunningWrites.add(this);
        }
    }

    /** A stream's subscriber may change an element before the stream ends. Returns what to collect in its place. */
    public final Object snapshotOf(Object element) {
        CacheView copying = copyingCache();
        Object kept = copying == null ? element : copying.copyIn(element);
        if (kept == null || kept == Work.ABSENT) {
            decline();
            return element;
        }
        return kept;
    }

    /** One of the caches that the call reads or writes which gives each caller its own copy, if any does. */
    private @Nullable CacheView copyingCache() {
        for (Call call = this; call != null; call = call.origin) {
            for (Lookup lookup = call.lastLookup; lookup != null; lookup = lookup.previous) {
                if (lookup.view.copier != null) {
                    return lookup.view;
                }
            }
        }
        for (GuardedCache cache : atStake) {
            if (stores() && cache.attachment() instanceof CacheView view && view.copier != null) {
                return view;
            }
        }
        return null;
    }

    // Puts and evicts

    /** Rule 15: a put is the application's word, so it has no labels but its own tags. */
    public final void put(CacheView cache, Object key, @Nullable Object value, Extras extras) {
        GuardedCache guarded = cache.guarded;
        if (!mayPutIn(guarded) || (afterTheEnd && guarded.transactional)) {
            evict(cache, key, false);
            return;
        }
        Key known = guarded.entries.key(key);
        Author author = new Author(guarded, Change.PUT)
                .reading(since, begunAt)
                .losingTo(guarded.putLosesTo())
                .by(writerInScope());
        Reads.describe(author, null, extras);
        if (extras.isTagged()) {
            passOnTags(extras);
        }
        try {
            cache.put(known, value, author, outer, transaction, transactions());
        } catch (RuntimeException refused) {
            // The method has changed the row, so no old value may stay, nor those of the writes that are now skipped.
            evict(cache, key, false);
            evictWhatWillBeWritten();
            throw refused;
        }
    }

    /**
     * Evicts a key, or all for null.
     *
     * @param early whether the method is still to run. The evict is then repeated after it, since somebody may load
     *     the old row meanwhile.
     */
    public final void evict(CacheView cache, @Nullable Object key, boolean early) {
        Invalidation invalidation = cache.invalidationOf(key);
        if (early || keptOpen) {
            changes().add(cache.guarded, invalidation, Change.EVICT);
        }
        cache.evict(invalidation, transactions(), Change.EVICT, writerInScope());
    }

    public final void evictTag(Freshness manager, String tag, boolean early) {
        long label = manager.group.labelOfTag(tag);
        if (early || keptOpen) {
            changes().addLabel(manager.group, label);
        }
        manager.evictLabel(label, transactions(), writerInScope());
    }

    /** Says that the call has changed a key of this cache which only its result will tell. */
    public final void changeUnknownKey(CacheView cache) {
        if (cancelled) {
            evict(cache, null, false);
        } else {
            changes().addUnknownKey(cache.guarded);
        }
    }

    final List<GuardedCache> cachesWithUnknownKeys() {
        Changes made = changes;
        return made == null ? List.of() : made.cachesWithUnknownKeys();
    }

    final void spare(GuardedCache cache, Key key) {
        Changes made = changes;
        if (made != null) {
            made.spare(cache, key);
        }
    }

    private synchronized Changes changes() {
        Changes made = requireNonNullElseGet(changes, Changes::new);
        changes = made;
        return made;
    }

    private Writer writerInScope() {
        Writer own = stores() || outer != null ? ownWrites() : Writer.NOBODY;
        return scope == null ? own : scope.writerFor(own, begunAt);
    }

    /** Its own, or for a blocking call with none, every reactive transaction that it might be part of. */
    private Collection<Transaction> transactions() {
        return origin == null
                ? freshness.transactionsAround(transaction)
                : Stream.of(transaction, origin.transaction)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
    }

    // Changes that land before the method returns

    /** Says that a transaction which may write has run inside the method. */
    public final void sawTransaction() {
        sawTransaction = true;
    }

    @Override
    final void transactionEnded(boolean committed) {
        super.transactionEnded(committed);
        sawTransaction();
    }

    final void evictAhead() {
        Changes made = changes;
        if (made != null) {
            made.repeat(writerInScope());
        }
        evictWhatWillBeWritten();
    }

    /** A transaction that may be the method's own is about to commit. The call's keys stay out until the method ends. */
    public final void commitBegins() {
        if (!methodEnded) {
            keepOpen();
            // Either this thread sees the end, or the ending thread sees the changes.
            if (methodEnded) {
                closeChanges();
            }
        }
    }

    private void keepOpen() {
        changes().keepOpen();
        keptOpen = true;
        evictAhead();
    }

    /**
     * A cancelled subscription skips the call's writes, yet a statement or a commit that is under way goes on.
     *
     * @param transactionsEnded tells when the transactions that the method may have begun have ended
     */
    public final void cancelled(BooleanSupplier transactionsEnded) {
        if (transaction != null) {
            evictWhatWillBeWritten();
            return;
        }
        // Either clock will do, so that a test's can hasten it and cannot stop it.
        LongSupplier clock = freshness.clock();
        long cancelledAt = clock.getAsLong();
        long realTime = System.nanoTime();
        cancelled = true;
        changes()
                .closeWhen(
                        () -> transactionsEnded.getAsBoolean()
                                && Math.max(clock.getAsLong() - cancelledAt, System.nanoTime() - realTime)
                                        >= CANCELLED_NANOS,
                        Writer.NOBODY);
        keepOpen();
    }

    // The end of the method

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public final @Nullable Object complete(Work work, @Nullable Object result) throws Throwable {
        try {
            endMethod();
            return super.complete(work, result);
        } catch (Error halfway) {
            for (GuardedCache cache : atStake) {
                cache.damage++;
                cache.group.damage++;
            }
            throw halfway;
        }
    }

    /**
     * A failure skips the call's writes, as in Spring. In a transaction its keys go all the same: the change commits
     * after a checked exception, and a rollback does not undo a change to the cached object.
     */
    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public final @Nullable Object fail(Work work, Throwable failure) throws Throwable {
        try {
            if (atStake.length > 0 && (transaction != null || sawTransaction)) {
                evictWhatWillBeWritten();
            }
            return super.fail(work, failure);
        } catch (Error halfway) {
            for (GuardedCache cache : atStake) {
                cache.damage++;
                cache.group.damage++;
            }
            throw halfway;
        }
    }

    @Override
    public final void end() {
        try {
            endMethod();
        } finally {
            if (Caller.followsWriters) {
                ended = true;
            }
            super.end();
        }
    }

    private void endMethod() {
        if ((isSubscription() || changes != null) && !methodEnded) {
            methodEnded = true;
            closeChanges();
        }
    }

    private void closeChanges() {
        Changes made = changes;
        if (made != null && !cancelled) {
            made.close(writerInScope());
        }
    }
}
