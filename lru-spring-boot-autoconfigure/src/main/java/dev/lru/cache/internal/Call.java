package dev.lru.cache.internal;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.transaction.OpenReactiveTransactions;
import dev.lru.cache.transaction.PendingWrites;
import dev.lru.cache.transaction.ReactiveOutcomes;
import dev.lru.cache.transaction.Transaction;
import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Window;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call of an annotated method, from its first lookup until its result is stored.
 *
 * <p>A cache alone cannot tell the fill after a miss from a {@code @CachePut}, so each operation of the call gets a
 * {@link Handle} that can. The call also watches for transactions that begin inside it, as they do when the cache
 * advice is outside the transaction advice.
 */
public final class Call implements AutoCloseable {

    private static final long NOT_REACTIVE = Long.MAX_VALUE;

    final @Nullable Transaction transaction;

    /** Whether the method's work may run outside the transaction, as a future's does. */
    private final boolean detached;

    private final int suspensions;
    private final int savepointRollbacks;

    private @Nullable Handle lastHandle;
    private boolean puts;
    private boolean writes;
    private boolean evictsEarly;
    private boolean invoked;

    private @Nullable Window window;
    private @Nullable Consumer<LateWrites> lateWrites;
    private long subscribedAfter = NOT_REACTIVE;
    private boolean sawCommit;
    private boolean sawRollback;

    public Call(@Nullable Transaction transaction, boolean detached) {
        this.transaction = transaction;
        this.detached = detached;
        suspensions = transaction == null ? 0 : transaction.suspensions();
        savepointRollbacks = transaction == null ? 0 : transaction.savepointRollbacks();
    }

    /** The cache as one operation of this call uses it. */
    public Handle handle(ViewCache cache, Handle.Role role) {
        puts |= role == Handle.Role.PUT;
        writes |= role != Handle.Role.FILL;
        lastHandle = new Handle(cache, this, role, lastHandle);
        return lastHandle;
    }

    /** Whether any of the call's caches is ours. */
    public boolean hasHandles() {
        return lastHandle != null;
    }

    /** The annotated method, with the advice further in. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object run() throws Throwable;
    }

    /** Says how to find the call's late writes, should they be needed before the result or without one. */
    public void expect(Consumer<LateWrites> lateWrites) {
        this.lateWrites = lateWrites;
    }

    /** Says that the method's work, and any transaction that it begins, runs in a subscription that starts now. */
    public void subscribing() {
        subscribedAfter = Window.latestNumber();
    }

    public @Nullable Object invoke(Body method) throws Throwable {
        invoked = true;
        long before = Window.latestNumber();
        try {
            return writes ? invokeWriter(method) : method.run();
        } finally {
            sawRollback = Transactions.rolledBackAfter(before);
        }
    }

    private @Nullable Object invokeWriter(Body method) throws Throwable {
        if (puts && transaction == null && window == null) {
            window = Window.open();
        }
        PendingWrites pending = PendingWrites.open(() -> {
            sawCommit = true;
            runEarlyEvicts();
            return evictAhead();
        });
        try (pending) {
            Object result = method.run();
            sawCommit = pending.sawCommit();
            return result;
        } catch (Throwable failure) {
            sawCommit = pending.sawCommit();
            failed();
            throw failure;
        }
    }

    /**
     * Evicts the keys that the call was going to write, as far as they are known without a result. Returns the caches
     * where one is not.
     */
    private List<Engine<Object, Object>> evictAhead() {
        LateWrites foreseen = new LateWrites(this);
        if (lateWrites != null) {
            lateWrites.accept(foreseen);
        }
        return foreseen.doubtful();
    }

    /**
     * A cancelled subscription skips the call's writes, yet its change may have reached the database. A commit that is
     * under way goes on, and until it lands others can load the old row again.
     */
    public void cancelled() {
        if (lateWrites != null) {
            OpenReactiveTransactions.afterEachBegunSince(subscribedAfter, this::evictAhead);
            evictAhead();
        }
    }

    /**
     * A failure skips the call's writes, yet its change may commit, as it does after a checked exception. In the
     * caller's transaction the evicts wait for that commit.
     */
    public void failed() {
        if (transaction != null || sawCommit || ReactiveOutcomes.committedAfter(subscribedAfter)) {
            evictAhead();
        }
    }

    boolean hasInvoked() {
        return invoked;
    }

    /** What the method returned may come from work that was rolled back. */
    boolean sawRollback() {
        if (sawRollback
                || (subscribedAfter != NOT_REACTIVE && ReactiveOutcomes.rolledBackQuietlyAfter(subscribedAfter))) {
            return true;
        }
        return transaction != null
                && (transaction.savepointRollbacks() != savepointRollbacks || (detached && transaction.hasFailed()));
    }

    /** The method's changes may have been committed apart from the caller's transaction, if it has one. */
    boolean workedApart() {
        return detached || sawCommit || (transaction != null && transaction.suspensions() != suspensions);
    }

    @Nullable
    Window window() {
        return window;
    }

    /** Somebody may have loaded the old row between an early evict and the commit of the method's change. */
    void repeatEarlyEvicts() {
        if (evictsEarly && (transaction == null || workedApart())) {
            evictsEarly = false;
            runEarlyEvicts();
        }
    }

    void evictedEarly() {
        evictsEarly = true;
    }

    private void runEarlyEvicts() {
        for (Handle handle = lastHandle; handle != null; handle = handle.previous) {
            if (!reloads(handle)) {
                handle.repeatEarlyEvict();
            }
        }
    }

    /** An early evict beside a {@code @Cacheable} on the same cache only forces a load, which it must not beat. */
    private boolean reloads(Handle evicting) {
        for (Handle handle = lastHandle; handle != null; handle = handle.previous) {
            if (handle.fills(evicting)) {
                return true;
            }
        }
        return false;
    }

    /** The old value that stands in for the method's failure, or {@code ABSENT}. A failed write is never hidden. */
    public @Nullable Object standIn(Throwable failure) {
        for (Handle handle = lastHandle; handle != null && !writes; handle = handle.previous) {
            Object old = handle.standIn(failure);
            if (old != ABSENT) {
                return old;
            }
        }
        return ABSENT;
    }

    /** Ends the call's loads, and its wait for anybody else's. */
    public void stopWaiting() {
        for (Handle handle = lastHandle; handle != null; handle = handle.previous) {
            handle.release();
        }
    }

    /** Releases whatever the call still holds. A fill that comes later is dropped, and a put evicts. */
    @Override
    public void close() {
        try {
            repeatEarlyEvicts();
        } finally {
            stopWaiting();
            if (window != null) {
                window.close();
            }
        }
    }
}
