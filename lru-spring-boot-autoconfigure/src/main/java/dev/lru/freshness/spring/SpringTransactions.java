package dev.lru.freshness.spring;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Classes;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Moments;
import dev.lru.freshness.Transaction;
import dev.lru.freshness.TransactionSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** What Spring can tell about a caller's transaction and persistence context. This class needs spring-tx. */
public final class SpringTransactions implements TransactionSource {

    private static final ClassLoader LOADER = SpringTransactions.class.getClassLoader();

    static final boolean JPA = ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", LOADER)
            && ClassUtils.isPresent("jakarta.persistence.EntityManager", LOADER);

    static {
        Classes.initialize(SilentRollbacks.class);
    }

    final List<ExternalManager> external = new CopyOnWriteArrayList<>();

    volatile @Nullable ReactiveTransactions reactive;

    @Override
    public void adopt(Caller caller) {
        adoptExternal();
        Transaction innermost = caller.innermostTransaction();
        if (innermost != null && !innermost.isSuspended()) {
            return;
        }
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            ThreadBinding.adopt();
        } else if (innermost == null && holdsResources()) {
            adoptSilent();
        }
    }

    /** Asking first spares most threads an iterator. */
    private static boolean holdsResources() {
        return !TransactionSynchronizationManager.getResourceMap().isEmpty();
    }

    void adoptExternal() {
        if (!external.isEmpty()) {
            external.forEach(ExternalManager::adopt);
        }
    }

    /**
     * A manager that is no bean reports nothing if it does not synchronize, or is past its callbacks. Only its
     * connection shows its transaction, and never the outcome.
     */
    private static void adoptSilent() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof ResourceHolderSupport holder
                    && holder.isSynchronizedWithTransaction()
                    && (SilentRollbacks.holdsConnection(holder) || (JPA && PersistenceContexts.isHeldBy(holder)))) {
                BooleanSupplier isOver = cleanUpOf(List.of(holder));
                Transaction silent = new Transaction(Moments.now(), false, false, isOver::getAsBoolean);
                silent.giveUp(isOver);
                Caller.current().enter(silent);
                return;
            }
        }
    }

    @Override
    public long persistenceContextSince(@Nullable Transaction transaction) {
        return JPA && holdsResources() ? PersistenceContexts.oldestSince(transaction != null) : Long.MAX_VALUE;
    }

    @Override
    public Collection<Transaction> openReactiveWriters() {
        ReactiveTransactions present = reactive;
        return present == null ? List.of() : present.openWriters();
    }

    /** Null unless the application has a reactive transaction manager, or has used one. */
    public @Nullable ReactiveTransactions reactive() {
        return reactive;
    }

    public synchronized ReactiveTransactions needReactive() {
        ReactiveTransactions present = reactive;
        if (present == null) {
            present = new ReactiveTransactions();
            reactive = present;
        }
        return present;
    }

    /** @param since when it began, or for one that began unseen, the present moment */
    static Transaction describe(
            long since, boolean seen, boolean readOnly, @Nullable Integer isolation, Transaction.Binding binding) {
        int level = requireNonNullElse(isolation, TransactionDefinition.ISOLATION_DEFAULT);
        // The snapshot of such a one is of unknown age, so it loses to every write.
        boolean ageless = !seen && level >= TransactionDefinition.ISOLATION_REPEATABLE_READ;
        return new Transaction(
                ageless ? 0 : since, readOnly, level == TransactionDefinition.ISOLATION_READ_UNCOMMITTED, binding);
    }

    /** Tells when the resources that a transaction has now are released, which is the last step of its clean-up. */
    static BooleanSupplier cleanUpOf(Collection<Object> resources) {
        List<ResourceHolderSupport> holders = new ArrayList<>(2);
        for (Object resource : resources) {
            if (resource instanceof ResourceHolderSupport holder && holder.isSynchronizedWithTransaction()) {
                holders.add(holder);
            }
        }
        return () -> holders.stream().noneMatch(ResourceHolderSupport::isSynchronizedWithTransaction);
    }
}
