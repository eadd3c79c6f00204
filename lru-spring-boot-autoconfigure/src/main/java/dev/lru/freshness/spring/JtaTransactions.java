package dev.lru.freshness.spring;

import dev.lru.core.internal.LostWrites;
import dev.lru.freshness.Call;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Moments;
import dev.lru.freshness.Transaction;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transactions of one JTA manager, which can begin, end and be suspended without Spring's knowledge. */
final class JtaTransactions implements ExternalManager {

    private final JtaTransactionManager spring;

    private JtaTransactions(JtaTransactionManager spring) {
        this.spring = spring;
    }

    /** Null unless the bean is Spring's manager for JTA. */
    static @Nullable ExternalManager of(Object bean) {
        return bean instanceof JtaTransactionManager spring ? new JtaTransactions(spring) : null;
    }

    @Override
    public jakarta.transaction.@Nullable Transaction current() {
        TransactionManager manager = spring.getTransactionManager();
        try {
            return manager == null ? null : manager.getTransaction();
        } catch (SystemException failure) {
            throw new TransactionSystemException("The JTA manager cannot tell this thread's transaction", failure);
        }
    }

    @Override
    public void adopt() {
        jakarta.transaction.Transaction current = current();
        if (current == null) {
            return;
        }
        for (Transaction known = Caller.current().innermostTransaction(); known != null; known = known.outer()) {
            if (known.binding() instanceof ThreadBinding bound && current.equals(bound.external)) {
                return;
            }
            if (known.binding() instanceof Binding bound && current.equals(bound.external)) {
                bound.watchScope();
                return;
            }
        }
        new Binding(current).enter();
    }

    /** A transaction that began outside Spring. */
    private final class Binding implements Transaction.Binding, Synchronization {

        private final jakarta.transaction.Transaction external;
        private final Transaction transaction = new Transaction(Moments.now(), false, false, this);
        private volatile boolean aborted;
        private volatile boolean over;
        private boolean watched;

        /** Spring knows the transaction's connection only within a scope of its own. */
        private final TransactionSynchronization scope = new TransactionSynchronization() {
            @Override
            public int getOrder() {
                return HIGHEST_PRECEDENCE;
            }

            @Override
            public void beforeCompletion() {
                Binding.this.beforeCompletion();
            }
        };

        Binding(jakarta.transaction.Transaction external) {
            this.external = external;
        }

        void enter() {
            try {
                if (external.getStatus() == Status.STATUS_COMMITTED) {
                    return;
                }
                external.registerSynchronization(this);
                watched = true;
                watchScope();
            } catch (SystemException | RollbackException | IllegalStateException takesNoMoreCallbacks) {
                transaction.giveUp(() -> true);
            }
            transaction.encloseIn(Caller.current().transaction());
            Caller.current().enter(transaction);
        }

        void watchScope() {
            if (TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(scope);
            }
        }

        @Override
        public void beforeCompletion() {
            aborted = aborted || SilentRollbacks.isPending();
        }

        @Override
        @SuppressWarnings("NonAtomicVolatileUpdate") // See LostWrites.
        public void afterCompletion(int status) {
            boolean committed = status == Status.STATUS_COMMITTED && !aborted;
            try {
                Call.transactionEnded(transaction, committed);
                transaction.finish(committed, () -> true);
            } catch (Error halfway) {
                LostWrites.count++;
                throw halfway;
            } finally {
                over = true;
                Caller.current().leaveEndedTransactions();
            }
        }

        @Override
        public boolean isSuspended() {
            return !external.equals(current());
        }

        @Override
        public boolean isOver() {
            return over || (!watched && isSuspended());
        }
    }
}
