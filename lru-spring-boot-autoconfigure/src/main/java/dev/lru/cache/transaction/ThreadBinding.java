package dev.lru.cache.transaction;

import dev.lru.cache.transaction.Transaction.Outcome;
import dev.lru.core.internal.Window;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Ties a {@link Transaction} to the thread-bound Spring transaction that it stands for. */
final class ThreadBinding implements TransactionSynchronization {

    /** This one, and the one that ends it. Any further synchronization is the application's. */
    private static final int OWN_SYNCHRONIZATIONS = 2;

    private final Transaction transaction;
    private final boolean readOnly = TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    private final @Nullable Transaction before;

    /** Weak, since nothing reports that a savepoint was released. */
    private @Nullable Map<Object, Integer> levels;

    private boolean endsLast;

    private ThreadBinding(Transaction transaction) {
        this.transaction = transaction;
        before = Transactions.bind(transaction);
    }

    private static boolean isActive() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    /** For a transaction that has just begun. */
    static void begin(Window window) {
        if (isActive()) {
            bind(new Transaction(window));
        } else {
            window.close();
        }
    }

    /** For a transaction that began unseen, because its manager is not a bean. Returns null if there is none. */
    static @Nullable Transaction adopt() {
        if (!isActive()) {
            return null;
        }
        return bind(Transaction.adopt(TransactionSynchronizationManager.getCurrentTransactionIsolationLevel()));
    }

    private static Transaction bind(Transaction transaction) {
        TransactionSynchronizationManager.registerSynchronization(new ThreadBinding(transaction));
        PendingWrites.hideDoubtfulFrom(transaction);
        return transaction;
    }

    /** First, so that the application's own after-commit work finds the cache up to date. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        transaction.suspended();
        Transactions.bind(null);
    }

    @Override
    public void resume() {
        Transactions.bind(transaction);
    }

    @Override
    public void savepoint(Object savepoint) {
        if (levels == null) {
            levels = new WeakHashMap<>();
        }
        levels.put(savepoint, transaction.savepoint());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        transaction.rollBackTo(levels == null ? null : levels.get(savepoint));
    }

    /** Callbacks still use the transaction's session, so it stays bound until the last of them has run. */
    @Override
    public void beforeCompletion() {
        if (!endsLast) {
            endsLast = true;
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    end();
                }
            });
        }
    }

    @Override
    public void afterCommit() {
        transaction.finish(Outcome.COMMITTED);
        if (!readOnly
                && PendingWrites.noteCommit()
                && TransactionSynchronizationManager.getSynchronizations().size() > OWN_SYNCHRONIZATIONS) {
            PendingWrites.evictAhead();
            PendingWrites.hideDoubtfulFrom(transaction);
        }
    }

    @Override
    public void afterCompletion(int status) {
        Outcome outcome = transaction.outcomeOf(status);
        try {
            transaction.finish(outcome);
        } finally {
            if (outcome == Outcome.UNKNOWN && !readOnly) {
                PendingWrites.noteCommit();
            }
            if (outcome != Outcome.COMMITTED) {
                Transactions.noteRolledBack(transaction);
            }
            if (!endsLast) {
                end();
            }
        }
    }

    private void end() {
        Transactions.bind(before);
        transaction.window().close();
    }
}
