package dev.lru.cache.transaction;

import dev.lru.core.internal.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.support.ResourceHolder;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Ties a {@link Transaction} to the reactive Spring transaction that it stands for. */
public final class ReactiveBinding implements TransactionSynchronization, Ordered {

    /**
     * Open transactions by the resource, such as the connection, that they hold. A listener is not given the Reactor
     * context, and a subscriber is not given the transaction, so this is all that the two have in common.
     */
    private static final Map<Object, ReactiveBinding> BEGUN = new ConcurrentHashMap<>();

    private final Transaction transaction;

    /** Whether Spring will tell this binding of the transaction's end. Only one that uses a cache is registered. */
    private volatile boolean registered;

    private ReactiveBinding(Transaction transaction) {
        this.transaction = transaction;
    }

    /** The subscriber's transaction, or null. */
    public static @Nullable Transaction find(ContextView subscriber) {
        if (!subscriber.hasKey(TransactionContext.class)) {
            return null;
        }
        TransactionContext context = subscriber.get(TransactionContext.class);
        // Parallel branches of one pipeline share the context, which is not thread-safe.
        synchronized (context) {
            TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
            if (!manager.isActualTransactionActive() || !manager.isSynchronizationActive()) {
                return null;
            }
            for (TransactionSynchronization synchronization : manager.getSynchronizations()) {
                if (synchronization instanceof ReactiveBinding binding) {
                    return binding.transaction;
                }
            }
            ReactiveBinding binding = begunWith(context.getResources().values());
            if (binding == null) {
                binding = new ReactiveBinding(Transaction.adopt(manager.getCurrentTransactionIsolationLevel()));
            }
            binding.registered = true;
            manager.registerSynchronization(binding);
            return binding.transaction;
        }
    }

    /** The binding of the latest transaction to hold one of these resources, or null if it began unseen. */
    private static @Nullable ReactiveBinding begunWith(Collection<Object> resources) {
        return resources.stream()
                .map(BEGUN::get)
                .filter(binding -> binding != null && !binding.registered)
                .max(Comparator.comparingLong(binding -> binding.transaction.window().number))
                .orElse(null);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromRunnable(transaction::suspended);
    }

    /** If a later callback fails, Spring never calls {@link #afterCompletion}. */
    @Override
    public Mono<Void> afterCommit() {
        return afterCompletion(STATUS_COMMITTED);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return Mono.fromRunnable(() -> {
            try {
                transaction.finish(transaction.outcomeOf(status));
            } finally {
                transaction.window().close();
            }
        });
    }

    /** Notes when each reactive transaction begins and ends, and its rollbacks to a savepoint. */
    static final class Listener implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            Object resource = failure == null && !execution.isNested() ? resourceOf(execution) : null;
            if (resource == null) {
                return;
            }
            Window window = Window.open();
            release(BEGUN.put(resource, new ReactiveBinding(new Transaction(window))));
            if (!execution.isReadOnly()) {
                OpenReactiveTransactions.begun(execution, window.number, execution::isCompleted);
            }
        }

        /** Spring says nothing after a commit whose callback fails, so a transaction is let go before it ends. */
        @Override
        public void beforeCommit(TransactionExecution execution) {
            Transaction transaction = execution.isNested() ? null : end(execution);
            if (transaction != null) {
                transaction.commitSent();
                if (!execution.isReadOnly()) {
                    ReactiveOutcomes.noteCommit(transaction);
                }
            }
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
            OpenReactiveTransactions.ended(execution);
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
            OpenReactiveTransactions.ended(execution);
            if (execution.isNested()) {
                Object resource = resourceOf(execution);
                ReactiveBinding enclosing = resource == null ? null : BEGUN.get(resource);
                if (enclosing != null) {
                    enclosing.transaction.rollBackTo(null);
                }
                return;
            }
            Transaction transaction = end(execution);
            if (transaction != null && execution.isRollbackOnly()) {
                ReactiveOutcomes.noteQuietRollback(transaction);
            }
        }

        private static @Nullable Transaction end(TransactionExecution execution) {
            Object resource = resourceOf(execution);
            ReactiveBinding binding = resource == null ? null : BEGUN.remove(resource);
            release(binding);
            return binding == null ? null : binding.transaction;
        }

        private static void release(@Nullable ReactiveBinding binding) {
            if (binding != null && !binding.registered) {
                binding.transaction.window().close();
            }
        }

        /** Each manager keeps its resource in a transaction object of a private type. */
        private static @Nullable Object resourceOf(TransactionExecution execution) {
            if (!(execution instanceof GenericReactiveTransaction reactive) || !reactive.hasTransaction()) {
                return null;
            }
            Object owner = reactive.getTransaction();
            List<@Nullable Object> resources = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    owner.getClass(),
                    field -> resources.add(field.trySetAccessible() ? field.get(owner) : null),
                    field -> ResourceHolder.class.isAssignableFrom(field.getType()));
            return resources.isEmpty() ? null : resources.get(0);
        }
    }
}
