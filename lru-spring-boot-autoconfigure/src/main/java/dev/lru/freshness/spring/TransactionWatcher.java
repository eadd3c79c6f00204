package dev.lru.freshness.spring;

import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.util.ClassUtils;

/**
 * Has every transaction manager say when a transaction begins, and every JPA factory when a persistence context opens.
 * That is the age of their data, and the first use of a cache may come much later.
 */
public final class TransactionWatcher implements BeanPostProcessor {

    private static final boolean JTA =
            ClassUtils.isPresent("jakarta.transaction.TransactionManager", TransactionWatcher.class.getClassLoader());

    private final SpringTransactions transactions;

    public TransactionWatcher(SpringTransactions transactions) {
        this.transactions = transactions;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        ExternalManager external = JTA ? JtaTransactions.of(bean) : null;
        if (external != null) {
            transactions.external.add(external);
        }
        if (bean instanceof ConfigurableTransactionManager manager) {
            watch(
                    manager,
                    bean instanceof ReactiveTransactionManager
                            ? transactions.needReactive()
                            : new ThreadBinding.Listener(transactions, external));
        }
        if (SpringTransactions.JPA) {
            PersistenceContexts.watch(bean);
        }
        return bean;
    }

    private static void watch(ConfigurableTransactionManager manager, TransactionExecutionListener listener) {
        // Its own collection may be immutable. Ours goes first, where no other listener's exception can skip it.
        List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
        if (listeners.stream().noneMatch(listener.getClass()::isInstance)) {
            listeners.add(0, listener);
            manager.setTransactionExecutionListeners(listeners);
        }
    }
}
