package dev.lru.freshness;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The puts and evicts of one {@link Call}. Most are made when its method returns, yet its change may reach the database
 * before that, or although the method never returns.
 */
public final class PendingWrites {

    /** For so long, a statement whose subscriber has cancelled may still land. */
    private static final long CANCELLED_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Call call;
    private Consumer<PendingWrites> foresee = writes -> {};
    // Changed under the monitor. Most calls have none of the three, and find that out without it.
    private volatile @Nullable Evictions early;
    private volatile @Nullable UnsettledWrites unsettled;
    private volatile @Nullable Set<GuardedCache> unknownKeys;
    private volatile boolean sawTransaction;
    private volatile boolean ended;
    private volatile boolean cancelled;

    PendingWrites(Call call) {
        this.call = call;
    }

    PendingWrites continuedIn(Call subscription) {
        PendingWrites next = new PendingWrites(subscription);
        next.foresee = foresee;
        Evictions made = early;
        if (made != null) {
            next.early = made;
            Transaction transaction = subscription.transaction;
            if (transaction != null && transaction != call.transaction) {
                transaction.repeat(made::addTo);
            }
        }
        return next;
    }

    /** Says how to evict, without a result, every key that the call is going to write. */
    public void expect(Consumer<PendingWrites> foresee) {
        this.foresee = foresee;
    }

    public void put(GuardedCache cache, Object key, @Nullable Object value, Extras extras) {
        Key known = cache.key(key);
        Author author = call.authorOf(cache, known, extras, Change.PUT, false);
        if (author.doubtful || (call.isAfterTheEnd() && cache.holdsPuts())) {
            evict(cache, new Invalidation.OfKey(known));
            return;
        }
        if (call.outer != null) {
            call.reads().add(cache.freshness, author.labels);
        }
        try {
            cache.put(Caller.current(), known, value, author, call.transaction, call.transactions());
        } catch (RuntimeException refused) {
            // The method has changed the row, so no old value may stay, nor those of the writes that are now skipped.
            evict(cache, new Invalidation.OfKey(known));
            foresee.accept(this);
            throw refused;
        }
    }

    public void evict(GuardedCache cache, Invalidation invalidation) {
        UnsettledWrites open = unsettled;
        if (open != null) {
            open.change(evictions -> evictions.add(cache, invalidation, Change.EVICT));
        }
        cache.evict(invalidation, call.transactions(), call.writerId(), Change.EVICT);
    }

    public void evictTag(Freshness manager, String tag) {
        UnsettledWrites open = unsettled;
        if (open != null) {
            open.change(evictions -> evictions.addTag(manager, tag));
        }
        call.transactions().forEach(transaction -> transaction.repeat(evictions -> evictions.addTag(manager, tag)));
        manager.evictTagNow(tag, call.writerId());
    }

    /** Evicts before the method, and again after it: meanwhile somebody may have loaded the old row. */
    public void evictEarly(GuardedCache cache, Invalidation invalidation) {
        early().add(cache, invalidation, Change.EVICT);
        evict(cache, invalidation);
    }

    public void evictTagEarly(Freshness manager, String tag) {
        early().addTag(manager, tag);
        evictTag(manager, tag);
    }

    /** A key that only the result will tell. */
    public void unknownKey(GuardedCache cache) {
        if (cancelled) {
            evict(cache, Invalidation.ALL);
        } else {
            addUnknown(cache);
        }
    }

    private synchronized void addUnknown(GuardedCache cache) {
        Set<GuardedCache> more = new HashSet<>(cachesWithUnknownKeys());
        more.add(cache);
        unknownKeys = more;
    }

    Set<GuardedCache> cachesWithUnknownKeys() {
        return requireNonNullElse(unknownKeys, Set.of());
    }

    private synchronized Evictions early() {
        Evictions made = requireNonNullElseGet(early, Evictions::new);
        early = made;
        return made;
    }

    void spare(GuardedCache cache, Key key) {
        Evictions made = early;
        if (made != null) {
            made.spare(cache, key);
        }
    }

    /** Says that a transaction which may write has run inside the method. */
    public void sawTransaction() {
        sawTransaction = true;
    }

    void evictAhead() {
        repeatEarlyEvicts(false);
        foresee.accept(this);
    }

    /** A transaction that may be the method's own is about to commit. Its keys stay out until the method ends. */
    public void commitBegins() {
        synchronized (this) {
            if (ended || unsettled != null) {
                return;
            }
            unsettled = new UnsettledWrites(call.writerId(), () -> ended, false);
        }
        evictAheadAndKeepOut();
    }

    private void evictAheadAndKeepOut() {
        Evictions made;
        UnsettledWrites open;
        synchronized (this) {
            made = early;
            open = unsettled;
        }
        if (made != null && open != null) {
            open.change(made::addTo);
        }
        evictAhead();
    }

    /** The method has ended, with or without a result. Call it before the puts and evicts that follow the method. */
    public void methodEnded() {
        if (!ended) {
            end();
        }
        UnsettledWrites open = unsettled;
        if (open != null) {
            unsettled = null;
            open.settle();
        }
        if (early != null) {
            repeatEarlyEvicts(true);
        }
    }

    private synchronized void end() {
        ended = true;
    }

    private void repeatEarlyEvicts(boolean last) {
        Evictions made;
        synchronized (this) {
            made = early;
            early = last ? null : made;
        }
        if (made != null) {
            made.repeat(call.writerId());
        }
    }

    /**
     * A failure skips the call's writes, as in Spring. In a transaction its keys go all the same: the change commits
     * after a checked exception, and a rollback does not undo a change to the cached object.
     */
    public void failed() {
        if (call.transaction != null || sawTransaction) {
            foresee.accept(this);
        }
    }

    /**
     * A cancelled subscription skips the call's writes, yet a statement or a commit that is under way goes on.
     *
     * @param transactionsEnded tells when those that the method may have begun have ended
     */
    public void cancelled(BooleanSupplier transactionsEnded) {
        if (call.transaction != null) {
            foresee.accept(this);
            return;
        }
        // Either clock will do, so that a test's can hasten it and cannot stop it.
        LongSupplier clock = call.freshness.clock();
        long cancelledAt = clock.getAsLong();
        long realTime = System.nanoTime();
        BooleanSupplier isOver = () -> transactionsEnded.getAsBoolean()
                && Math.max(clock.getAsLong() - cancelledAt, System.nanoTime() - realTime) >= CANCELLED_NANOS;
        synchronized (this) {
            if (ended) {
                return;
            }
            ended = true;
            cancelled = true;
            // One that a commit began ends by itself, now that the call has.
            unsettled = new UnsettledWrites(Journal.NOBODY, isOver, false);
        }
        evictAheadAndKeepOut();
        synchronized (this) {
            unsettled = null;
        }
    }
}
