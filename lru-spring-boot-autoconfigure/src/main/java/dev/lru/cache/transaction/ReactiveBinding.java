package dev.lru.cache.transaction;

import dev.lru.cache.transaction.Transaction.Outcome;
import dev.lru.core.internal.Window;
import java.util.ArrayList;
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
    private static final Map<Object, Transaction> BEGUN = new ConcurrentHashMap<>();

    private final Transaction transaction;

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
            Transaction transaction = begunWith(context.getResources().values());
            manager.registerSynchronization(new ReactiveBinding(transaction));
            return transaction;
        }
    }

    /** The latest transaction to hold one of these resources, or a new one if it began unseen. */
    private static Transaction begunWith(Iterable<Object> resources) {
        Transaction latest = null;
        for (Object resource : resources) {
            Transaction begun = BEGUN.get(resource);
            if (begun != null && (latest == null || begun.window().number > latest.window().number)) {
                latest = begun;
            }
        }
        return latest != null ? latest : new Transaction(Window.open());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromRunnable(transaction::suspended);
    }

    @Override
    public Mono<Void> afterCommit() {
        return Mono.fromRunnable(() -> transaction.finish(Outcome.COMMITTED));
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return Mono.fromRunnable(() -> {
            try {
                transaction.finish(Outcome.of(status));
            } finally {
                transaction.window().close();
            }
        });
    }

    /** Notes when each reactive transaction begins, and its rollbacks to a savepoint. */
    static final class Listener implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            Object resource = failure == null && !execution.isNested() ? resourceOf(execution) : null;
            if (resource != null) {
                end(BEGUN.put(resource, new Transaction(Window.open())));
            }
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
            Object resource = execution.isNested() ? null : resourceOf(execution);
            if (resource != null) {
                end(BEGUN.remove(resource));
            }
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
            Object resource = execution.isNested() ? resourceOf(execution) : null;
            Transaction enclosing = resource == null ? null : BEGUN.get(resource);
            if (enclosing != null) {
                enclosing.rollBackTo(null);
            }
            afterCommit(execution, failure);
        }

        private static void end(@Nullable Transaction transaction) {
            if (transaction != null) {
                transaction.window().close();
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
