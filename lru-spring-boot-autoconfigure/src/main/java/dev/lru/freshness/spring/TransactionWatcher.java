package dev.lru.freshness.spring;

import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.probe.Probes;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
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

    private static final String CHAIN = "org.springframework.data.transaction.ChainedTransactionManager";

    private final SpringTransactions transactions;

    public TransactionWatcher(SpringTransactions transactions) {
        this.transactions = transactions;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            watch(manager);
        } else if (bean instanceof PlatformTransactionManager) {
            membersOf(bean).forEach(member -> postProcessBeforeInitialization(member, beanName));
        }
        if (SpringTransactions.JPA) {
            PersistenceContexts.watch(bean);
        }
        return bean;
    }

    /** The managers in a chain need not be beans. */
    private static List<?> membersOf(Object manager) {
        for (Class<?> type = manager.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(CHAIN)) {
                Class<?> chain = type;
                List<?> members = Probes.attempt(
                        "the members of a chained transaction manager",
                        "its transactions store no values unless the members are beans",
                        () -> (List<?>)
                                Probes.field(chain, "transactionManagers").get(manager));
                return requireNonNullElse(members, List.of());
            }
        }
        return List.of();
    }

    private void watch(ConfigurableTransactionManager manager) {
        // Its own collection may be immutable. Ours goes first, where no other listener's exception can skip it.
        List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
        if (listeners.stream().anyMatch(each -> each instanceof ManagerListener || each == transactions.reactive())) {
            return;
        }
        ExternalManager external = JTA ? JtaTransactions.of(manager) : null;
        if (external != null) {
            transactions.external.add(external);
        }
        listeners.add(
                0,
                manager instanceof ReactiveTransactionManager
                        ? transactions.needReactive()
                        : new ManagerListener(transactions, external));
        manager.setTransactionExecutionListeners(listeners);
    }
}
