package dev.lru.freshness.spring;

import dev.lru.freshness.Caller;
import dev.lru.freshness.TransactionSource;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Scope;
import dev.lru.freshness.transaction.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** What Spring can tell about a caller's transaction, connections and persistence context. This class needs spring-tx. */
public final class SpringTransactions implements TransactionSource {

    private static final ClassLoader LOADER = SpringTransactions.class.getClassLoader();

    static final boolean JPA = ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", LOADER)
            && ClassUtils.isPresent("jakarta.persistence.EntityManager", LOADER);

    final List<ExternalManager> external = new CopyOnWriteArrayList<>();

    volatile boolean watchesUnsentWrites;

    private volatile @Nullable ReactiveTransactions reactive;

    @Override
    public void watchUnsentWrites() {
        watchesUnsentWrites = JPA && ClassUtils.isPresent("org.hibernate.Session", LOADER);
    }

    @Override
    public void adopt(Caller caller) {
        adoptExternal();
        Transaction innermost = caller.innermostTransaction();
        // A read-only transaction holds no values for a savepoint to take back.
        if (innermost instanceof ThreadTransaction watched && !watched.isReadOnly()) {
            watched.register();
        }
        if (innermost != null && !innermost.isSuspended()) {
            return;
        }
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            if (TransactionSynchronizationManager.isActualTransactionActive()) {
                ThreadTransaction.enter(Moments.now(), null, null);
            }
        } else if (innermost == null && holdsResources()) {
            Transaction silent = silentAround(0);
            if (silent != null) {
                caller.enter(silent);
            }
        }
    }

    void adoptExternal() {
        if (!external.isEmpty()) {
            external.forEach(ExternalManager::adopt);
        }
    }

    /** Asking first spares most threads an iterator. */
    static boolean holdsResources() {
        return !TransactionSynchronizationManager.getResourceMap().isEmpty();
    }

    /**
     * A manager that is no bean reports nothing if it does not synchronize, is past its callbacks, or has another's
     * transaction inside its own. Only its connection shows its transaction, and never the outcome.
     *
     * @param known how many of the thread's transactions are accounted for
     */
    static @Nullable Transaction silentAround(int known) {
        if (known == 0 ? !holdsSynchronizedSession() : openConnections(false) <= known) {
            return null;
        }
        BooleanSupplier isOver = cleanUpOfThread();
        Transaction silent = new Transaction(Moments.now(), false, false) {
            @Override
            public boolean isOver() {
                return isOver.getAsBoolean();
            }
        };
        silent.giveUp(isOver);
        return silent;
    }

    private static boolean holdsSynchronizedSession() {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                .anyMatch(resource -> resource instanceof ResourceHolderSupport holder
                        && holder.isSynchronizedWithTransaction()
                        && (Connections.isHolder(holder) || (JPA && PersistenceContexts.isHeldBy(holder))));
    }

    /**
     * How many of the thread's connections have auto-commit off, and so a transaction open in the database.
     *
     * @param snapshotsOnly counts only those that show old rows for another reason than a persistence context
     */
    private static int openConnections(boolean snapshotsOnly) {
        try {
            int open = 0;
            for (Connections.InUse held : Connections.held()) {
                Connection connection = held.connection();
                if (!(snapshotsOnly && held.jpa())
                        && !connection.getAutoCommit()
                        && (!snapshotsOnly
                                || connection.getTransactionIsolation() >= Connection.TRANSACTION_REPEATABLE_READ)) {
                    open++;
                }
            }
            return open;
        } catch (SQLException inDoubt) {
            return Integer.MAX_VALUE;
        }
    }

    @Override
    public long readingSince(@Nullable Transaction transaction) {
        if (!holdsResources()) {
            return Moments.NEVER;
        }
        Scope request = Caller.current().request();
        long unknown = request == null ? 0 : request.since;
        // A scope with no transaction, such as SUPPORTS, keeps its connection. Without auto-commit, that keeps its
        // snapshot.
        if (transaction == null && openConnections(true) > 0) {
            return Math.min(unknown, JPA ? PersistenceContexts.oldestSince(unknown) : unknown);
        }
        return JPA
                ? PersistenceContexts.oldestSince(request == null && transaction != null ? Moments.NEVER : unknown)
                : Moments.NEVER;
    }

    /** The connections of JTA and of a suspended transaction cannot be seen, so each counts as a pool of its own. */
    @Override
    public Collection<Object> poolsInUse() {
        Caller caller = Caller.current();
        Transaction innermost = caller.innermostTransaction();
        boolean anySuspended = innermost != null && (innermost.outer() != null || innermost.isSuspended());
        if (!anySuspended && external.isEmpty() && !holdsResources()) {
            return List.of();
        }
        List<Object> pools = new ArrayList<>(2);
        if (anySuspended) {
            pools.add(Transaction.class);
        }
        if (Connections.hasOpaqueProvider()) {
            // No other caller has this pool, so the thread waits for no load.
            pools.add(new Object());
        }
        external.stream().map(ExternalManager::current).filter(Objects::nonNull).forEach(pools::add);
        try {
            Connections.held().forEach(held -> pools.add(held.pool()));
        } catch (SQLException inDoubt) {
            pools.add(inDoubt);
        }
        return pools;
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

    /**
     * When a transaction's data may first have been read. The snapshot of a transaction that began unseen is of unknown
     * age, so it loses to every write.
     *
     * @param since when it began, or was first seen
     */
    static long ageOf(long since, boolean seen, int isolation) {
        return !seen && isolation >= TransactionDefinition.ISOLATION_REPEATABLE_READ ? 0 : since;
    }

    static BooleanSupplier cleanUpOfThread() {
        return cleanUpOf(TransactionSynchronizationManager.getResourceMap().values());
    }

    /** Tells when the resources that a transaction has now are released, which is the last step of its clean-up. */
    static BooleanSupplier cleanUpOf(Collection<Object> resources) {
        if (resources.isEmpty()) {
            return Transaction.CLEANED_UP;
        }
        List<ResourceHolderSupport> holders = new ArrayList<>(2);
        for (Object resource : resources) {
            if (resource instanceof ResourceHolderSupport holder && holder.isSynchronizedWithTransaction()) {
                holders.add(holder);
            }
        }
        return () -> holders.stream().noneMatch(ResourceHolderSupport::isSynchronizedWithTransaction);
    }
}
