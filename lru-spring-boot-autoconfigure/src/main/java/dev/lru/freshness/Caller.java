package dev.lru.freshness;

import dev.lru.core.load.Body;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Scope;
import dev.lru.freshness.transaction.Transaction;
import java.lang.ref.WeakReference;
import java.util.AbstractMap.SimpleEntry;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one thread is in the middle of. */
public final class Caller {

    /**
     * Each thread's caller: the key holds it weakly, and the value only while the thread is busy. So an idle thread
     * holds no class of ours, and pins no class loader.
     */
    private static final ThreadLocal<SimpleEntry<WeakReference<Caller>, @Nullable Caller>> SLOTS =
            ThreadLocal.withInitial(() -> new SimpleEntry<>(new WeakReference<>(null), null));

    /** Whether writers join the {@link RunningWrites}. */
    static volatile boolean followsWriters;

    private final SimpleEntry<WeakReference<Caller>, @Nullable Caller> slot =
            new SimpleEntry<>(new WeakReference<>(this), null);
    private @Nullable Call call;
    private @Nullable Delegation delegation;
    private @Nullable Transaction innermost;
    private @Nullable Scope request;

    private Caller() {}

    /** It is for this thread alone. */
    public static Caller current() {
        Caller caller = SLOTS.get().getKey().get();
        if (caller == null) {
            caller = new Caller();
            SLOTS.set(caller.slot);
        }
        return caller;
    }

    /** Whether the thread reads what everybody reads, and for no load. Then a hit is all that there is to do. */
    static boolean isPlainReader() {
        Caller busy = SLOTS.get().getValue();
        return busy == null
                || (busy.call == null
                        && busy.delegation == null
                        && (busy.innermost == null || !busy.innermost.hasChanges()));
    }

    private void holdWhileBusy() {
        Caller held = call != null || delegation != null || innermost != null || request != null ? this : null;
        if (slot.getValue() != held) {
            slot.setValue(held);
        }
    }

    // Calls

    /** The innermost call whose method is running on this thread. */
    public @Nullable Call call() {
        return call;
    }

    @Nullable
    Delegation delegation() {
        return delegation;
    }

    /** Runs the body as that call's method. */
    @Nullable
    Object within(Call running, Body body) throws Throwable {
        Call outerCall = call;
        Delegation outerDelegation = delegation;
        try {
            call = running;
            delegation = null;
            holdWhileBusy();
            return body.run();
        } finally {
            call = outerCall;
            delegation = outerDelegation;
            holdWhileBusy();
        }
    }

    /** Runs an operation on a cache that may wrap one of ours, and hands what reaches ours to the delegation. */
    public void delegating(@Nullable Delegation delegated, Runnable operation) {
        Delegation outer = delegation;
        try {
            delegation = delegated;
            holdWhileBusy();
            operation.run();
        } finally {
            delegation = outer;
            holdWhileBusy();
        }
    }

    /** The writer of a direct put or evict. It belongs to every call, transaction and request that the thread is in. */
    Writer writerIn(@Nullable Transaction transaction) {
        Writer calls = call == null ? Writer.NOBODY : call.ownWrites();
        Scope scope = transaction != null ? transaction : request;
        return scope == null ? calls : scope.writerFor(calls, Moments.NEVER);
    }

    /** The writer of a put that follows a miss. As for any load, what the request wrote before is no excuse. */
    Writer loaderIn(@Nullable Transaction transaction) {
        if (transaction != null || request == null) {
            return writerIn(transaction);
        }
        return request.writerFor(call == null ? Writer.NOBODY : call.ownWrites(), 0);
    }

    // Transactions

    /** The transaction that began last and is not over, even if it is suspended. */
    public @Nullable Transaction innermostTransaction() {
        while (innermost != null && innermost.isOver()) {
            Transaction over = innermost;
            innermost = over.outer();
            holdWhileBusy();
            if (over.isOpen()) {
                // An Error has kept its end from being reported.
                over.finish(false, Transaction.CLEANED_UP, null);
            }
        }
        return innermost;
    }

    public void leaveEndedTransactions() {
        Transaction unused = innermostTransaction();
    }

    /** The known transaction that the thread's work belongs to. */
    public @Nullable Transaction transaction() {
        Transaction known = innermostTransaction();
        return known != null && known.isSuspended() ? known.enclosing() : known;
    }

    /** Makes this the innermost transaction, until it is over. */
    public void enter(Transaction transaction) {
        transaction.beginAfter(innermostTransaction(), request);
        innermost = transaction;
        holdWhileBusy();
        hideUnknownKeysFrom(transaction);
        if (followsWriters && !transaction.isReadOnly()) {
            RunningWrites.add(transaction);
        }
    }

    /** Ends a transaction of this thread, and tells the calls whose methods it was part of. */
    public void finish(Transaction ended, boolean committed, BooleanSupplier isCleanedUp) {
        for (Call each = call; each != null && !ended.isReadOnly(); each = each.outer) {
            each.transactionEnded(committed);
        }
        ended.finish(committed, isCleanedUp, call != null && ended.hasChanges() ? call.ownWrites() : null);
    }

    /** Has the thread's calls evict now what they will write later, since the callbacks of a commit are about to run. */
    public void evictAheadOfCallbacks(Transaction committed) {
        for (Call each = call; each != null; each = each.outer) {
            if (each instanceof WritingCall writing) {
                writing.evictAhead();
            }
        }
        hideUnknownKeysFrom(committed);
    }

    /** Has the transaction read past every cache where one of the thread's calls has changed a key that is not known yet. */
    private void hideUnknownKeysFrom(Transaction transaction) {
        for (Call each = call; each != null; each = each.outer) {
            if (each instanceof WritingCall writing) {
                writing.cachesWithUnknownKeys().forEach(transaction::hide);
            }
        }
    }

    /** Whether one of the thread's calls is computing a value to store. */
    public boolean isComputingValue() {
        Call each = call;
        while (each != null && !each.stores()) {
            each = each.outer;
        }
        return each != null;
    }

    // Web requests

    public @Nullable Scope request() {
        return request;
    }

    /** Says that the thread now works for another web request, or for none. Its puts do not follow the misses so far. */
    public void serve(@Nullable Scope nextRequest) {
        request = nextRequest;
        holdWhileBusy();
        RecentMisses.forgetAll();
    }
}
