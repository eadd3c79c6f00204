package dev.lru.freshness.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.Caller;
import dev.lru.freshness.transaction.Transaction;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One of Spring's thread-bound transactions. A manager that we watch reports the beginning and the end.
 * Synchronization, where it is on, adds suspension, savepoints, and an end that comes before the application's
 * callbacks. Spring then makes a dozen objects, so a watched transaction registers for it only once that matters.
 */
final class ThreadTransaction extends BoundTransaction implements TransactionSynchronization {

    /** Both are null for a transaction that began unseen. */
    final @Nullable ManagerListener manager;

    final @Nullable TransactionExecution execution;

    private final boolean synchronizes = TransactionSynchronizationManager.isSynchronizationActive();
    private final @Nullable String name = TransactionSynchronizationManager.getCurrentTransactionName();
    private boolean registered;

    private boolean leavesLast;
    private boolean suspended;
    private boolean wasSuspended;
    private boolean left;

    private ThreadTransaction(
            long since,
            boolean readOnly,
            int isolation,
            @Nullable ManagerListener manager,
            @Nullable TransactionExecution execution) {
        super(
                SpringTransactions.ageOf(since, manager != null, isolation),
                readOnly,
                isolation == TransactionDefinition.ISOLATION_READ_UNCOMMITTED,
                manager == null ? null : manager.currentExternal());
        this.manager = manager;
        this.execution = execution;
    }

    /** Has the thread enter a transaction. With no manager, that is the synchronized one of a manager that is no bean. */
    static void enter(long since, @Nullable ManagerListener manager, @Nullable TransactionExecution execution) {
        Caller caller = Caller.current();
        ThreadTransaction begun = new ThreadTransaction(
                since,
                execution != null
                        ? execution.isReadOnly()
                        : TransactionSynchronizationManager.isCurrentTransactionReadOnly(),
                requireNonNullElse(
                        TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
                        TransactionDefinition.ISOLATION_DEFAULT),
                manager,
                execution);
        Transaction enclosing = begun.stillUsable(caller.innermostTransaction());
        begun.encloseIn(enclosing == null && manager == null ? SpringTransactions.silentAround(1) : enclosing);
        if (manager != null && manager.application.watchesUnsentWrites && !begun.isReadOnly()) {
            begun.mayDeferWrites(UnsentWrites::exist);
        }
        // In this order, an Error cannot leave the thread in a transaction whose end nobody reports.
        if (manager == null || begun.external != null) {
            begun.register();
        }
        caller.enter(begun);
        if (caller.isComputingValue()) {
            begun.expectValues();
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
        return other instanceof ThreadTransaction bound
                ? manager != null && bound.manager == manager
                : other.isSuspended();
    }

    @Override
    public void expectValues() {
        if (!registered && !isReadOnly() && Caller.current().innermostTransaction() == this) {
            register();
        }
        super.expectValues();
    }

    /** Does nothing while the thread's synchronizations are another transaction's. */
    void register() {
        if (!registered && synchronizes && isOpen() && isSpringsCurrent()) {
            TransactionSynchronizationManager.registerSynchronization(this);
            registered = true;
        }
    }

    /** If another transaction passes for this one, {@link #afterCompletion} finds out. */
    private boolean isSpringsCurrent() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isCurrentTransactionReadOnly() == isReadOnly()
                && Objects.equals(TransactionSynchronizationManager.getCurrentTransactionName(), name);
    }

    @Override
    public boolean isSuspended() {
        if (!registered && synchronizes && !ending && isOpen() && !isSpringsCurrent()) {
            wasSuspended = true;
            return true;
        }
        return suspended
                || (external != null
                        && isOpen()
                        && !external.equals(requireNonNull(manager).currentExternal()));
    }

    /** After an Error, Spring may have ended it without a word. */
    @Override
    public boolean isOver() {
        return left || (execution != null && execution.isCompleted());
    }

    // What the manager reports

    /** Says that the commit or rollback comes next. The application's callbacks must then find the caches up to date. */
    void beginEnd() {
        if (!registered
                && synchronizes
                && isSpringsCurrent()
                && !TransactionSynchronizationManager.getSynchronizations().isEmpty()) {
            register();
        }
        ending = true;
    }

    void end(boolean reportedCommit) {
        try {
            finish(reportedCommit, CLEANED_UP);
        } finally {
            leave();
        }
    }

    // What synchronization reports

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
        rolledBackToSavepoint();
    }

    @Override
    public void beforeCompletion() {
        // Under JTA, Spring lets go of the connection next.
        if (manager == null || external != null) {
            boolean unused = isDoomed();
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

    /** In a transaction that began outside Spring, this marks only the end of Spring's part in it. */
    @Override
    public void afterCommit() {
        if (ending) {
            finish(true, SpringTransactions.cleanUpOfThread());
        }
        int own = manager != null ? 1 : 2;
        Caller caller = Caller.current();
        if (!isReadOnly()
                && caller.call() != null
                && TransactionSynchronizationManager.getSynchronizations().size() > own) {
            caller.evictAheadOfCallbacks(this);
        }
    }

    @Override
    public void afterCompletion(int status) {
        if (manager != null && !ending) {
            // An unseen transaction has ended inside this one, or a callback has failed and the rollback is not
            // announced.
            registered = false;
            rollBackPart();
            repeatEvicts();
        } else if (isOpen()) {
            finish(status == STATUS_COMMITTED, SpringTransactions.cleanUpOfThread());
        }
        if (manager == null && !leavesLast) {
            leave();
        }
    }

    private void finish(boolean reportedCommit, BooleanSupplier isCleanedUp) {
        if (isOpen()) {
            boolean committed = reportedCommit && !wasDoomed();
            Transaction enclosing = enclosing();
            if (!committed && wasSuspended && enclosing != null) {
                // Spring does not say which manager suspended this transaction, so work that counted as the enclosing
                // one's may have been its own.
                enclosing.rollBackPart();
            }
            Caller.current().finish(this, committed, isCleanedUp);
        }
    }

    private void leave() {
        left = true;
        Caller.current().leaveEndedTransactions();
    }
}
