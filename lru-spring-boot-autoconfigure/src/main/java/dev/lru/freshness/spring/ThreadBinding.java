package dev.lru.freshness.spring;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.LostWrites;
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
final class ThreadBinding implements Transaction.Binding, TransactionSynchronization {

    /** What stands for it in an {@link ExternalManager}, if it has one. */
    final @Nullable Object external;

    private final Transaction transaction;

    /** Null for a transaction that began unseen. */
    private final @Nullable Listener manager;

    private final @Nullable TransactionExecution execution;

    private boolean aborted;
    private boolean leavesLast;
    private boolean suspended;
    private boolean wasSuspended;
    private volatile boolean left;

    private ThreadBinding(long since, @Nullable Listener manager, @Nullable TransactionExecution execution) {
        this.manager = manager;
        this.execution = execution;
        external = manager == null ? null : manager.currentExternal();
        transaction = SpringTransactions.describe(
                since,
                manager != null,
                execution != null
                        ? execution.isReadOnly()
                        : TransactionSynchronizationManager.isCurrentTransactionReadOnly(),
                TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
                this);
    }

    private void enter() {
        transaction.encloseIn(stillUsable(Caller.current().innermostTransaction()));
        Call.hideUnknownKeysFrom(transaction);
        // In this order, an Error cannot leave the thread in a transaction whose end nobody reports.
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(this);
        }
        Caller.current().enter(transaction);
    }

    /** Has the thread enter the synchronized transaction of a manager that is no bean, if there is one. */
    static void adopt() {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            new ThreadBinding(Moments.now(), null, null).enter();
        }
    }

    /** A manager sets aside only its own transaction's connection. That of another manager's stays in use. */
    private @Nullable Transaction stillUsable(@Nullable Transaction before) {
        Transaction usable = before;
        while (usable != null && (!usable.isOpen() || isSetAside(usable))) {
            usable = usable.enclosing();
        }
        return usable;
    }

    private boolean isSetAside(Transaction other) {
        return other.binding() instanceof ThreadBinding binding
                ? manager != null && binding.manager == manager
                : other.isSuspended();
    }

    @Override
    public boolean isSuspended() {
        return suspended
                || (external != null
                        && transaction.isOpen()
                        && !external.equals(requireNonNull(manager).currentExternal()));
    }

    /** After an Error, Spring may have ended it without a word. */
    @Override
    public boolean isOver() {
        return left || (execution != null && execution.isCompleted());
    }

    /** First, so that the application's own after-commit work finds the cache up to date. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        suspended = true;
        wasSuspended = true;
    }

    @Override
    public void resume() {
        suspended = false;
    }

    @Override
    public void savepointRollback(Object savepoint) {
        transaction.rollBackPart();
    }

    @Override
    public void beforeCompletion() {
        // Under JTA, Spring lets go of the connection next.
        if (manager == null || external != null) {
            checkIfAborted();
        }
        // Callbacks still use the transaction's session, so the thread stays in it until the last of them has run.
        if (manager == null && !leavesLast) {
            leavesLast = true;
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    leave();
                }
            });
        }
    }

    private void checkIfAborted() {
        aborted = aborted || (transaction.hasValuesAtStake() && SilentRollbacks.isPending());
    }

    /** In a transaction that began outside Spring, this marks only the end of Spring's part in it. */
    @Override
    public void afterCommit() {
        if (manager != null) {
            finish(true);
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

    @SuppressWarnings("NonAtomicVolatileUpdate") // See LostWrites.
    private void finish(boolean reportedCommit) {
        try {
            end(reportedCommit);
        } catch (Error halfway) {
            LostWrites.count++;
            throw halfway;
        }
    }

    private void end(boolean reportedCommit) {
        if (transaction.isOpen()) {
            boolean committed = reportedCommit && !aborted;
            Call.transactionEnded(transaction, committed);
            Transaction enclosing = transaction.enclosing();
            if (!committed && wasSuspended && enclosing != null) {
                // Spring does not say which manager suspended it, so work that counted as the other's may have been its
                // own.
                enclosing.rollBackPart();
            }
            transaction.finish(
                    committed,
                    SpringTransactions.cleanUpOf(
                            TransactionSynchronizationManager.getResourceMap().values()));
        }
    }

    private void leave() {
        left = true;
        Caller.current().leaveEndedTransactions();
    }

    /** Hears of one manager's transactions. */
    static final class Listener implements TransactionExecutionListener {

        /** Some databases take their snapshot while the transaction is being opened. A JDK type pins no class loader. */
        private final ThreadLocal<long[]> opening = ThreadLocal.withInitial(() -> new long[1]);

        private final SpringTransactions application;
        private final @Nullable ExternalManager external;

        Listener(SpringTransactions application, @Nullable ExternalManager external) {
            this.application = application;
            this.external = external;
        }

        private @Nullable Object currentExternal() {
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
                    new ThreadBinding(opening.get()[0], this, execution).enter();
                } catch (VirtualMachineError noRoom) {
                    // Spring would never end the transaction. This way it only counts as begun unseen.
                }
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
            for (Transaction open = Caller.current().innermostTransaction(); open != null; open = open.outer()) {
                if (open.binding() instanceof ThreadBinding binding
                        && (execution.isNested() ? binding.manager == this : binding.execution == execution)) {
                    return binding;
                }
            }
            return null;
        }
    }
}
