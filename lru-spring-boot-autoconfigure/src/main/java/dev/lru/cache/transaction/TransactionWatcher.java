package dev.lru.cache.transaction;

import dev.lru.core.internal.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Has every transaction manager bean say when a transaction begins. That is the age of its snapshot, and the first use
 * of a cache may come much later.
 */
public final class TransactionWatcher implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            watch(
                    manager,
                    bean instanceof ReactiveTransactionManager ? new ReactiveBinding.Listener() : new Listener());
        }
        return bean;
    }

    private static void watch(ConfigurableTransactionManager manager, TransactionExecutionListener listener) {
        // Its own collection may be immutable.
        List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
        if (listeners.stream().noneMatch(listener.getClass()::isInstance)) {
            listeners.add(listener);
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    private static final class Listener implements TransactionExecutionListener {

        /** Some databases take their snapshot while the transaction is being opened, so the window opens first. */
        private static final ThreadLocal<@Nullable Window> OPENING = new ThreadLocal<>();

        @Override
        public void beforeBegin(TransactionExecution execution) {
            Window unclaimed = OPENING.get();
            if (unclaimed != null) {
                unclaimed.close();
            }
            OPENING.set(execution.isNested() ? null : Window.open());
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            Window window = OPENING.get();
            OPENING.set(null);
            if (window != null && failure == null) {
                ThreadBinding.begin(window);
            } else if (window != null) {
                window.close();
            }
        }

        @Override
        public void beforeCommit(TransactionExecution execution) {
            Transaction transaction = execution.isNested() ? null : Transactions.known();
            if (transaction != null) {
                transaction.commitSent();
            }
        }
    }
}
