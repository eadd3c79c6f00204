package dev.lru.freshness.spring;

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
import org.springframework.transaction.jta.JtaTransactionManager;

/** Finds a JTA transaction that began outside Spring, even where no Spring transaction takes part in it. */
final class JtaTransactions {

    private JtaTransactions() {}

    static void watch(Object bean, SpringTransactions transactions) {
        if (bean instanceof JtaTransactionManager spring) {
            transactions.outside.add(() -> adopt(spring.getTransactionManager()));
        }
    }

    private static @Nullable Transaction adopt(@Nullable TransactionManager manager) {
        try {
            if (manager == null || manager.getStatus() == Status.STATUS_NO_TRANSACTION) {
                return null;
            }
            Transaction transaction = new Transaction(Moments.now(), false, false);
            if (manager.getStatus() == Status.STATUS_ACTIVE) {
                manager.getTransaction().registerSynchronization(endOf(transaction));
                Caller.enter(transaction);
                return transaction;
            }
            return manager.getStatus() == Status.STATUS_COMMITTED ? null : failed();
        } catch (SystemException | RollbackException | IllegalStateException cannotCommit) {
            return failed();
        }
    }

    /** One that can only roll back takes no more callbacks. */
    private static Transaction failed() {
        Transaction doomed = new Transaction(Moments.now(), false, false);
        doomed.finish(false, () -> true);
        return doomed;
    }

    private static Synchronization endOf(Transaction transaction) {
        return new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                Call.transactionEnded(transaction, status == Status.STATUS_COMMITTED);
                transaction.finish(status == Status.STATUS_COMMITTED, () -> true);
                transaction.leave();
                Transaction unused = Caller.innermostTransaction();
            }
        };
    }
}
