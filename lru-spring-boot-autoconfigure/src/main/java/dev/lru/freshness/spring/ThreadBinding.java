package dev.lru.freshness.spring;

import dev.lru.freshness.Call;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Moments;
import dev.lru.freshness.Transaction;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Ties a {@link Transaction} to the thread-bound Spring transaction that it stands for. A manager that is a bean reports
 * the beginning and the end. Synchronization, where it is on, adds suspension, savepoints, and an end that comes before
 * the application's callbacks.
 */
final class ThreadBinding implements TransactionSynchronization {

    private final Transaction transaction;

    /** Null for a transaction that began unseen. */
    private final @Nullable Listener manager;

    private final @Nullable TransactionExecution execution;

    private boolean aborted;
    private boolean leavesLast;

    private ThreadBinding(long since, @Nullable Listener manager, @Nullable TransactionExecution execution) {
        this.manager = manager;
        this.execution = execution;
        boolean synchronizes = TransactionSynchronizationManager.isSynchronizationActive();
        transaction = SpringTransactions.describe(
                since,
                manager != null,
                execution != null
                        ? execution.isReadOnly()
                        : TransactionSynchronizationManager.isCurrentTransactionReadOnly(),
                TransactionSynchronizationManager.getCurrentTransactionIsolationLevel());
        Transaction before = Caller.innermostTransaction();

        transaction.bind(this);
        transaction.encloseIn(stillUsable(before));
        Caller.enter(transaction);
        Call.hideUnknownKeysFrom(transaction);
        if (synchronizes) {
            TransactionSynchronizationManager.registerSynchronization(this);
        }
    }

    /** For a transaction that began unseen, outside Spring or by a manager that is no bean. Null if there is none. */
    static @Nullable Transaction adopt() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                        && TransactionSynchronizationManager.isSynchronizationActive()
                ? new ThreadBinding(Moments.now(), null, null).transaction
                : null;
    }

    /** A manager sets aside only its own transaction's connection. That of another manager's stays in use. */
    private @Nullable Transaction stillUsable(@Nullable Transaction before) {
        Transaction usable = before;
        while (usable != null && (!usable.isOpen() || hasSameManager(usable))) {
            usable = usable.enclosing();
        }
        return usable;
    }

    private boolean hasSameManager(Transaction other) {
        ThreadBinding binding = other.binding(ThreadBinding.class);
        return binding != null && binding.manager == manager;
    }

    /** First, so that the application's own after-commit work finds the cache up to date. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        transaction.setSuspended(true);
    }

    @Override
    public void resume() {
        transaction.setSuspended(false);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        transaction.rollBackPart();
    }

    /** Callbacks still use the transaction's session, so the thread stays in it until the last of them has run. */
    @Override
    public void beforeCompletion() {
        if (manager == null && !leavesLast) {
            leavesLast = true;
            checkIfAborted();
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    leave();
                }
            });
        }
    }

    private void checkIfAborted() {
        aborted = transaction.hasValuesAtStake() && SilentRollbacks.isPending();
    }

    /** In a transaction that began outside Spring, this marks only the end of Spring's part in it. */
    @Override
    public void afterCommit() {
        if (manager != null) {
            finish(true);
        } else {
            transaction.repeatEvicts();
        }
        int own = manager != null ? 1 : 2;
        if (!transaction.isReadOnly()
                && TransactionSynchronizationManager.getSynchronizations().size() > own) {
            Call.evictAhead();
            Call.hideUnknownKeysFrom(transaction);
        }
    }

    @Override
    public void afterCompletion(int status) {
        finish(status == STATUS_COMMITTED);
        if (manager == null && !leavesLast) {
            leave();
        }
    }

    private void finish(boolean reportedCommit) {
        if (transaction.isOpen()) {
            boolean committed = reportedCommit && !aborted;
            Call.transactionEnded(transaction, committed);
            transaction.finish(
                    committed,
                    SpringTransactions.cleanUpOf(
                            TransactionSynchronizationManager.getResourceMap().values()));
        }
    }

    private void leave() {
        transaction.leave();
        Transaction unused = Caller.innermostTransaction();
    }

    /** Hears of one manager's transactions. */
    static final class Listener implements TransactionExecutionListener {

        /** Some databases take their snapshot while the transaction is being opened. A JDK type pins no class loader. */
        private final ThreadLocal<long[]> opening = ThreadLocal.withInitial(() -> new long[1]);

        @Override
        public void beforeBegin(TransactionExecution execution) {
            opening.get()[0] = Moments.now();
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            if (failure == null && !execution.isNested()) {
                ThreadBinding unused = new ThreadBinding(opening.get()[0], this, execution);
            }
        }

        @Override
        public void beforeCommit(TransactionExecution execution) {
            ThreadBinding binding = bindingOf(execution);
            if (binding != null && !execution.isNested()) {
                binding.checkIfAborted();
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
            ThreadBinding binding = bindingOf(execution);
            if (binding == null) {
                return;
            }
            if (!execution.isNested()) {
                try {
                    binding.finish(committed);
                } finally {
                    binding.leave();
                }
            } else if (!committed) {
                binding.transaction.rollBackPart();
            }
        }

        /** For a savepoint, that of the transaction around it. */
        private @Nullable ThreadBinding bindingOf(TransactionExecution execution) {
            for (Transaction open = Caller.innermostTransaction(); open != null; open = open.outer()) {
                ThreadBinding binding = open.binding(ThreadBinding.class);
                if (binding != null
                        && (execution.isNested() ? binding.manager == this : binding.execution == execution)) {
                    return binding;
                }
            }
            return null;
        }
    }
}
