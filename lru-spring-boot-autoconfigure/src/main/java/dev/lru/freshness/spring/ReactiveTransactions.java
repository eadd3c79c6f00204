package dev.lru.freshness.spring;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Housekeeper;
import dev.lru.freshness.WritingCall;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.probe.Probes;
import dev.lru.freshness.transaction.Transaction;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.TransactionDefinition;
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

/**
 * The open reactive transactions of one application. A listener is not given the Reactor context, and a subscriber is
 * not given the transaction, so they meet at the resource, such as the connection, that it holds.
 *
 * <p>A subscriber cannot see which transactions begin further up its own pipeline either, so it heeds all that began
 * since it subscribed. A wrong guess costs a miss.
 */
public final class ReactiveTransactions implements TransactionExecutionListener {

    private static final ClassValue<Optional<Field>> RESOURCE_FIELDS = new ClassValue<>() {
        /** Each manager keeps its resource in a transaction object of a private type. */
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            return Optional.ofNullable(Probes.attempt(
                    "the connection of a " + type.getName(),
                    "each reactive transaction counts as old as the oldest open one",
                    () -> {
                        List<Field> fields = new ArrayList<>();
                        ReflectionUtils.doWithFields(
                                type, fields::add, field -> ResourceHolder.class.isAssignableFrom(field.getType()));
                        return fields.isEmpty() || !fields.get(0).trySetAccessible() ? null : fields.get(0);
                    }));
        }
    };

    /** By resource. One whose resource is unknown stands under its execution, and one that began unseen under itself. */
    private final Map<Object, Binding> open = new ConcurrentHashMap<>();

    /** Subscriptions that will write, by the moment at which they began. */
    private final ConcurrentNavigableMap<Long, WritingCall> writers = new ConcurrentSkipListMap<>();

    private final AtomicLong latestWriter = new AtomicLong();
    private final AtomicLong latestQuietRollback = new AtomicLong();

    /** Ends a transaction before the application's callbacks run, which the listener alone could not. */
    private final class Binding implements TransactionSynchronization, Ordered {

        final Transaction transaction;

        /** Orders transactions and subscriptions by their beginnings. */
        final long begunAt = Moments.next();

        final @Nullable TransactionExecution execution;
        final Object key;
        volatile boolean committing;
        volatile boolean registered;
        volatile Collection<Object> resources = List.of();

        Binding(Transaction transaction, @Nullable TransactionExecution execution, @Nullable Object key) {
            this.transaction = transaction;
            this.execution = execution;
            this.key = key != null ? key : this;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        /** If a later callback fails, Spring reports nothing more. */
        @Override
        public Mono<Void> afterCommit() {
            return afterCompletion(STATUS_COMMITTED);
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            return Mono.fromRunnable(() -> {
                if (execution == null) {
                    end(status == STATUS_COMMITTED);
                } else if (committing) {
                    finish(status == STATUS_COMMITTED);
                } else {
                    // A rollback, or the end of another manager's transaction that began unseen inside this one.
                    registered = false;
                    transaction.rollBackPart();
                    transaction.repeatEvicts();
                }
            });
        }

        void finish(boolean committed) {
            transaction.finish(committed, SpringTransactions.cleanUpOf(resources), null);
        }

        void end(boolean committed) {
            open.remove(key, this);
            finish(committed);
        }

        boolean endIfCompleted() {
            if (execution != null && execution.isCompleted()) {
                end(false);
            }
            return open.get(key) != this;
        }
    }

    /** The subscriber's transaction, or null. */
    public static @Nullable Transaction find(ContextView subscriber, SpringTransactions application) {
        return subscriber.hasKey(TransactionContext.class)
                ? application.needReactive().find(subscriber.get(TransactionContext.class))
                : null;
    }

    /** Parallel branches of one pipeline share the context, which is not thread-safe. */
    private @Nullable Transaction find(TransactionContext context) {
        synchronized (context) {
            TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
            Binding innermost = innermostOf(context.getResources().values());
            if (!manager.isActualTransactionActive() || !manager.isSynchronizationActive()) {
                return innermost == null ? null : innermost.transaction;
            }
            for (TransactionSynchronization synchronization : manager.getSynchronizations()) {
                if (synchronization instanceof Binding binding) {
                    return binding.transaction;
                }
            }
            Binding binding = innermost == null || innermost.registered ? adopt(manager, innermost) : innermost;
            binding.registered = true;
            binding.resources = List.copyOf(context.getResources().values());
            manager.registerSynchronization(binding);
            return binding.transaction;
        }
    }

    /** The resources of several managers are in use together, so each of their transactions encloses the next. */
    private @Nullable Binding innermostOf(Collection<Object> resources) {
        List<Binding> oldestFirst = resources.stream()
                .map(open::get)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(binding -> binding.begunAt))
                .toList();
        for (int i = 1; i < oldestFirst.size(); i++) {
            oldestFirst.get(i).transaction.encloseIn(oldestFirst.get(i - 1).transaction);
        }
        return oldestFirst.isEmpty() ? null : oldestFirst.get(oldestFirst.size() - 1);
    }

    private Binding adopt(TransactionSynchronizationManager manager, @Nullable Binding enclosing) {
        // It may be any of those whose resource is unknown.
        OptionalLong seen = open.values().stream()
                .filter(binding -> binding.key == binding.execution)
                .mapToLong(binding -> binding.begunAt)
                .min();
        int isolation = requireNonNullElse(
                manager.getCurrentTransactionIsolationLevel(), TransactionDefinition.ISOLATION_DEFAULT);
        Transaction transaction = new Transaction(
                SpringTransactions.ageOf(seen.orElse(Moments.now()), seen.isPresent(), isolation),
                manager.isCurrentTransactionReadOnly(),
                isolation == TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
        transaction.encloseIn(enclosing == null ? null : enclosing.transaction);
        Binding binding = new Binding(transaction, null, null);
        open.put(binding.key, binding);
        return binding;
    }

    Collection<Transaction> openWriters() {
        return open.isEmpty()
                ? List.of()
                : open.values().stream()
                        .map(binding -> binding.transaction)
                        .filter(transaction -> transaction.isOpen() && !transaction.isReadOnly())
                        .toList();
    }

    /** Tells the subscription, which began at that moment, of the first commit that may be its own. */
    public void watch(long subscribedAt, WritingCall writes) {
        writers.put(subscribedAt, writes);
    }

    public void unwatch(long subscribedAt) {
        writers.remove(subscribedAt);
    }

    public boolean anyWriterBeganAfter(long moment) {
        return latestWriter.get() > moment;
    }

    /** Whether one was marked rollback-only. Any other rollback reaches its subscriber as an error. */
    public boolean anyRolledBackQuietlyAfter(long moment) {
        return latestQuietRollback.get() > moment;
    }

    /** Tells when the transactions that began after the moment, and are open now, have ended. */
    public BooleanSupplier endOfThoseAfter(long moment) {
        List<Binding> those = open.values().stream()
                .filter(binding -> binding.begunAt > moment)
                .toList();
        return () -> those.stream().allMatch(Binding::endIfCompleted);
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
        if (failure != null || execution.isNested()) {
            return;
        }
        // The listener is not told the isolation level. Nobody reads uncommitted data on purpose and then caches it.
        Transaction transaction = new Transaction(Moments.now(), execution.isReadOnly(), false);
        Binding binding = new Binding(transaction, execution, keyOf(execution));
        open.put(binding.key, binding);
        if (!execution.isReadOnly()) {
            latestWriter.accumulateAndGet(binding.begunAt, Math::max);
        }
    }

    @Override
    public void beforeCommit(TransactionExecution execution) {
        Binding binding = execution.isNested() ? null : open.get(keyOf(execution));
        if (binding == null) {
            return;
        }
        binding.committing = true;
        // Spring does not report the end of a commit whose callback fails.
        Housekeeper.repeatUntil(binding::endIfCompleted);
        if (!execution.isReadOnly()) {
            writers.headMap(binding.begunAt).forEach((subscribedAt, writes) -> {
                writers.remove(subscribedAt);
                writes.commitBegins();
            });
        }
    }

    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
        Binding binding = execution.isNested() ? null : open.get(keyOf(execution));
        if (binding != null) {
            binding.end(failure == null);
        }
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
        Object key = keyOf(execution);
        Binding binding = open.get(key);
        if (execution.isNested()) {
            (binding != null ? List.of(binding) : open.values()).forEach(around -> around.transaction.rollBackPart());
        } else if (binding != null) {
            if (execution.isRollbackOnly() && !execution.isReadOnly()) {
                latestQuietRollback.accumulateAndGet(binding.begunAt, Math::max);
            }
            binding.end(false);
        }
    }

    private static Object keyOf(TransactionExecution execution) {
        if (execution instanceof GenericReactiveTransaction reactive && reactive.hasTransaction()) {
            Object owner = reactive.getTransaction();
            return RESOURCE_FIELDS
                    .get(owner.getClass())
                    .map(field -> ReflectionUtils.getField(field, owner))
                    .orElse(execution);
        }
        return execution;
    }
}
