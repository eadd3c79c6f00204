package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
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
            if (known instanceof BoundTransaction bound && current.equals(bound.external)) {
                if (bound instanceof OutsideTransaction outside) {
                    outside.watchScope();
                }
                return;
            }
        }
        new OutsideTransaction(current).enter();
    }

    /** A transaction that began outside Spring. */
    private final class OutsideTransaction extends BoundTransaction implements Synchronization {

        private final jakarta.transaction.Transaction jta;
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
                OutsideTransaction.this.beforeCompletion();
            }
        };

        OutsideTransaction(jakarta.transaction.Transaction jta) {
            super(Moments.now(), false, false, jta);
            this.jta = jta;
        }

        void enter() {
            try {
                if (jta.getStatus() == Status.STATUS_COMMITTED) {
                    return;
                }
                jta.registerSynchronization(this);
                watched = true;
                watchScope();
            } catch (SystemException | RollbackException | IllegalStateException takesNoMoreCallbacks) {
                giveUp(CLEANED_UP);
            }
            encloseIn(Caller.current().transaction());
            Caller.current().enter(this);
        }

        void watchScope() {
            if (TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(scope);
            }
        }

        @Override
        public void beforeCompletion() {
            boolean unused = isDoomed();
        }

        @Override
        public void afterCompletion(int status) {
            try {
                Caller.current().finish(this, status == Status.STATUS_COMMITTED && !wasDoomed(), CLEANED_UP);
            } finally {
                over = true;
                Caller.current().leaveEndedTransactions();
            }
        }

        @Override
        public boolean isSuspended() {
            return !jta.equals(current());
        }

        @Override
        public boolean isOver() {
            return over || (!watched && isSuspended());
        }
    }
}
