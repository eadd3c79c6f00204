package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Classes;
import dev.lru.core.load.KeyMatcher;
import dev.lru.core.load.Pending;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Scope;
import dev.lru.freshness.transaction.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One cache, as a caller that may be in a transaction or in another call sees it and changes it. */
public final class CacheView {

    public final Freshness freshness;

    final GuardedCache guarded;
    final GuardedCache[] alone;

    private final Entries entries;
    private volatile DirectCalls plainStore;
    private final GuardedCalls guardedCalls;

    /** Null unless each caller gets its own copy. It is set before the cache is used. */
    @Nullable
    Copier copier;

    CacheView(Freshness freshness, GuardedCache guarded) {
        this.freshness = freshness;
        this.guarded = guarded;
        alone = new GuardedCache[] {guarded};
        entries = guarded.entries;
        plainStore = new PlainStore(this, freshness, guarded);
        guardedCalls = new GuardedCalls(this, freshness, guarded);
        guarded.attach(this);
    }

    /** Null if the cache stands alone. */
    public static @Nullable CacheView of(Lru<?, ?> lru) {
        return Entries.of(lru).guard() instanceof GuardedCache guarded ? (CacheView) guarded.attachment() : null;
    }

    public String name() {
        return guarded.name;
    }

    /**
     * Says that an annotation names this cache, so that it is no plain store.
     *
     * @param loads whether that annotation loads a key that is missing
     */
    public void markAnnotated(boolean loads) {
        guarded.markAsCache(loads);
    }

    /**
     * Rule 19: keeps the cache's values for all instances. Call it before the cache is used.
     *
     * @param asPlainStore makes the entries for as long as no annotation names the cache, given how long one may be idle
     */
    public void shareIn(SharedValues values, LongFunction<SharedEntries> asPlainStore) {
        Classes.initialize(SharedValues.Offer.class, SharedStore.class);
        guarded.shareIn(values);
        SharedEntries remote = asPlainStore.apply(entries.settings().lifetimes().afterAccessNanos());
        plainStore = new SharedStore(this, new PlainStore(this, freshness, guarded), remote);
    }

    public DirectCalls directCalls() {
        return guarded.isPlainStore() ? plainStore : guardedCalls;
    }

    // Copying

    public void copyWith(@Nullable Copier copier) {
        this.copier = copier;
    }

    /** What the cache may keep of a caller's value, or {@code ABSENT} if it may keep nothing. */
    @Nullable
    Object copyIn(@Nullable Object value) {
        return copier == null ? value : copier.copyIn(value);
    }

    @Nullable
    Object copyInOrThrow(@Nullable Object value) {
        return copier == null ? value : copier.copyInOrThrow(value);
    }

    /** Every kept value passes here on its way to a caller. So may the other answers of a {@code Work}'s step. */
    @Nullable
    Object copyOut(@Nullable Object step) {
        return copier == null || step == ABSENT || step instanceof Pending ? step : copier.copyOut(step);
    }

    // Reading

    /** Whether a cached value that this thread reads now goes into another call's result. */
    public static boolean isReadByACall() {
        return !Caller.isPlainReader() && Caller.current().call() != null;
    }

    /** The value, counted as a hit, or {@code ABSENT}, counted as nothing. */
    public @Nullable Object hit(Object key) {
        return Caller.isPlainReader() ? copyOut(entries.hit(key)) : readForCaller(key, Purpose.LOAD);
    }

    /** Like {@link #hit(Object)}, for the key that has these parts. It may overlook an entry. */
    public @Nullable Object hit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher) {
        return Caller.isPlainReader() ? copyOut(entries.hit(parts, hashCode, matcher)) : ABSENT;
    }

    /** Looks up as the thread's transaction sees it, and notes the lookup in the thread's call. */
    @Nullable
    Object readForCaller(Object key, Purpose purpose) {
        Caller caller = Caller.current();
        Key known = entries.key(key);
        Entry found = find(known, caller.transaction(), purpose);
        Call call = caller.call();
        if (call != null && (found != null || purpose == Purpose.GET)) {
            call.reads().add(guarded, known, found);
        }
        return found == null ? ABSENT : copyOut(found.value());
    }

    /** The entry as the transaction, if any, sees it. */
    @Nullable
    Entry find(Key key, @Nullable Transaction transaction, Purpose purpose) {
        if (transaction == null || !isChangedBy(transaction)) {
            return entries.entry(key, purpose);
        }
        Entry own = own(key, transaction, 0, purpose);
        if (own != null) {
            return own;
        }
        if (transaction.hides(guarded, key)) {
            if (purpose == Purpose.GET) {
                entries.count(key, false);
            }
            return null;
        }
        Entry committed = entries.entry(key, purpose);
        return committed == null || transaction.hidesAny(committed.labels()) ? null : committed;
    }

    boolean isChangedBy(Transaction transaction) {
        return transaction.hasChanges() && guarded.transactional;
    }

    /** The entry that the transaction or request holds for itself, counted as a hit. */
    @Nullable
    Entry own(Key key, Scope scope, long readerSince, Purpose purpose) {
        Entry own = scope.own(guarded, key, readerSince);
        if (own == null || !purpose.accepts(own)) {
            return null;
        }
        entries.count(key, true);
        return own;
    }

    // Writing

    /** @param key null for all */
    Invalidation invalidationOf(@Nullable Object key) {
        return key == null ? Invalidation.ALL : new Invalidation.OfKey(entries.key(key));
    }

    /** Evicts at once, and again at the end of each of the transactions. Returns how many live entries went. */
    int evict(Invalidation invalidation, Collection<Transaction> transactions, Change change, Writer writer) {
        RecentMisses.forget(guarded, invalidation);
        if (!transactions.isEmpty()) {
            transactions.forEach(
                    each -> each.change(guarded.group, changes -> changes.add(guarded, invalidation, change)));
        }
        return guarded.evict(invalidation, new Author(guarded, change).by(writer));
    }

    /**
     * Where the value is held back, the old one goes at once: its object may have been changed, and a rollback would
     * not undo that.
     *
     * @param within the innermost call whose method makes the put
     * @param own the caller's transaction, if that is known
     * @param around the transactions that the caller may be in
     */
    void put(
            Key key,
            @Nullable Object value,
            Author author,
            @Nullable Call within,
            @Nullable Transaction own,
            Collection<Transaction> around) {
        Object kept = copyIn(value);
        if (kept == ABSENT) {
            evict(new Invalidation.OfKey(key), around, Change.EVICT, author.writer());
            return;
        }
        Write write = entries.prepare(Write.Kind.PUT, key, kept, null, author);
        for (Call call = within; call != null; call = call.outer) {
            if (call instanceof WritingCall writing) {
                writing.spare(guarded, key);
            }
        }
        if (around.isEmpty() || !holdOrSpare(write, author, own, around)) {
            guarded.publish(write, author);
        }
    }

    /** Returns false if the put is to act at once. */
    private boolean holdOrSpare(Write write, Author author, @Nullable Transaction own, Collection<Transaction> around) {
        Invalidation old = new Invalidation.OfKey(write.key());
        Transaction open = own == null || own.isOpen() ? own : own.enclosing();
        if (open != null && guarded.transactional) {
            evict(old, List.of(open), author.change(), author.writer());
            if (open.hold(write, author) || open.isSpoiled()) {
                return true;
            }
        }
        for (Transaction transaction : around) {
            if (own == null && guarded.transactional) {
                transaction.change(guarded.group, changes -> changes.add(guarded, old, author.change()));
            } else {
                transaction.spare(guarded, write.key());
            }
        }
        return false;
    }
}
