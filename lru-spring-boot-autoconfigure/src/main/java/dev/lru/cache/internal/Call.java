package dev.lru.cache.internal;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.transaction.Transaction;
import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.Window;
import org.jspecify.annotations.Nullable;

/**
 * One call of an annotated method, from its first lookup until its result is stored.
 *
 * <p>A cache alone cannot tell the fill after a miss from a {@code @CachePut}, so each operation of the call gets a
 * {@link Handle} that can. The call also watches for transactions that begin inside it, as they do when the cache
 * advice is outside the transaction advice.
 */
public final class Call implements AutoCloseable {

    final @Nullable Transaction transaction;

    /** Whether the method's work may run outside the transaction, as a future's does. */
    private final boolean detached;

    private final int suspensions;
    private final int savepointRollbacks;

    private @Nullable Handle lastHandle;
    private boolean puts;
    private boolean writes;

    private @Nullable Window window;
    private boolean sawBegin;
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

    public @Nullable Object invoke(Body method) throws Throwable {
        if (puts && transaction == null && window == null) {
            window = Window.open();
        }
        long before = Window.latestNumber();
        try {
            return method.run();
        } finally {
            sawBegin = Transactions.begunAfter(before);
            sawRollback = sawBegin && Transactions.rolledBackAfter(before);
        }
    }

    /** What the method returned may come from work that was rolled back. */
    boolean sawRollback() {
        if (sawRollback || transaction == null) {
            return sawRollback;
        }
        return transaction.savepointRollbacks() != savepointRollbacks || (detached && transaction.hasFailed());
    }

    /** The method's changes may have been committed apart from the caller's transaction, if it has one. */
    boolean workedApart() {
        return detached || sawBegin || (transaction != null && transaction.suspensions() != suspensions);
    }

    @Nullable
    Window window() {
        return window;
    }

    /** Somebody may have loaded the old row between an early evict and the commit of the method's change. */
    void repeatEarlyEvicts() {
        if (writes && workedApart()) {
            for (Handle handle = lastHandle; handle != null; handle = handle.previous) {
                handle.repeatEarlyEvict();
            }
        }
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
