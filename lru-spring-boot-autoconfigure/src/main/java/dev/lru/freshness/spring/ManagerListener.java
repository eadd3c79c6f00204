package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** Hears of the transactions of one thread-bound manager. */
final class ManagerListener implements TransactionExecutionListener {

    /** Some databases take their snapshot while the transaction is being opened. A JDK type pins no class loader. */
    private final ThreadLocal<long[]> opening = ThreadLocal.withInitial(() -> new long[1]);

    final SpringTransactions application;

    private final @Nullable ExternalManager external;

    ManagerListener(SpringTransactions application, @Nullable ExternalManager external) {
        this.application = application;
        this.external = external;
    }

    @Nullable
    Object currentExternal() {
        return external == null ? null : external.current();
    }

    @Override
    public void beforeBegin(TransactionExecution execution) {
        application.adoptExternal();
        opening.get()[0] = Moments.now();
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
        if (failure == null && !execution.isNested()) {
            try {
                ThreadTransaction.enter(opening.get()[0], this, execution);
            } catch (VirtualMachineError noRoom) {
                // Spring would never end the transaction. This way it only counts as begun unseen.
            }
        }
    }

    /** A nested scope is checked too: the release of its savepoint would take along any that was set inside it. */
    @Override
    public void beforeCommit(TransactionExecution execution) {
        ThreadTransaction transaction = transactionOf(execution);
        if (transaction != null) {
            boolean unused = transaction.isDoomed();
            beforeEnd(transaction, execution);
        }
    }

    @Override
    public void beforeRollback(TransactionExecution execution) {
        ThreadTransaction transaction = transactionOf(execution);
        if (transaction != null) {
            beforeEnd(transaction, execution);
        }
    }

    private static void beforeEnd(ThreadTransaction transaction, TransactionExecution execution) {
        if (!execution.isNested()) {
            transaction.beginEnd();
        }
    }

    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
        ended(execution, failure == null);
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
        ended(execution, false);
    }

    private void ended(TransactionExecution execution, boolean committed) {
        ThreadTransaction transaction = transactionOf(execution);
        if (transaction != null && !execution.isNested()) {
            transaction.end(committed);
        } else if (transaction != null) {
            if (!committed) {
                transaction.rolledBackToSavepoint();
            }
            transaction.watchAgain();
        }
    }

    /** For a savepoint, the transaction around it. */
    private @Nullable ThreadTransaction transactionOf(TransactionExecution execution) {
        for (Transaction open = Caller.current().innermostTransaction(); open != null; open = open.outer()) {
            if (open instanceof ThreadTransaction bound
                    && (execution.isNested() ? bound.manager == this : bound.execution == execution)) {
                return bound;
            }
        }
        return null;
    }
}
