package dev.lru.hibernate;

import dev.lru.freshness.Moments;
import dev.lru.freshness.RegionCache;
import dev.lru.freshness.spring.SilentRollbacks;
import java.util.IdentityHashMap;
import java.util.List;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.transaction.spi.TransactionCoordinator;
import org.hibernate.resource.transaction.spi.TransactionObserver;
import org.hibernate.resource.transaction.spi.TransactionStatus;

/**
 * The keys, regions and tables that one session is changing. Hibernate gives some locks up before the commit, and
 * forgets others when a flush, a commit or a callback fails. Here each lasts until the transaction is over, and no
 * longer than the session, so none needs a timeout.
 */
final class SessionLocks implements TransactionObserver, SessionEventListener {

    private static final long serialVersionUID = 1;

    /** The name under which the session writes. */
    final long writer = Moments.next();

    private final TransactionCoordinator transactions;
    private final IdentityHashMap<Object, Runnable> unlocks = new IdentityHashMap<>();
    private boolean commitIsInDoubt;

    private SessionLocks(TransactionCoordinator transactions) {
        this.transactions = transactions;
    }

    static SessionLocks open(SharedSessionContractImplementor session) {
        SessionLocks locks = new SessionLocks(session.getTransactionCoordinator());
        locks.transactions.addObserver(locks);
        // A session that borrows another's connection may be closed long before the commit.
        SharedSessionContractImplementor owner =
                (SharedSessionContractImplementor) session.getJdbcCoordinator().getJdbcSessionOwner();
        owner.getEventListenerManager().addListener(locks);
        return locks;
    }

    boolean isEmpty() {
        return unlocks.isEmpty();
    }

    boolean holds(Object lock) {
        return unlocks.containsKey(lock);
    }

    void add(Object lock, Runnable unlock) {
        unlocks.put(lock, unlock);
    }

    /** Notes a change that locks nothing, as no entry can exist for a new row. */
    void addInsert() {
        add(this, () -> {});
    }

    void forget(Object lock) {
        unlocks.remove(lock);
    }

    /** Unlocks now, or else when the transaction is over. */
    void release(Object lock) {
        if (!mayStillCommit()) {
            unlock(lock);
        }
    }

    /** Whether the database may lack changes that Hibernate takes for committed. */
    boolean isCommitInDoubt() {
        return commitIsInDoubt;
    }

    @Override
    public void afterBegin() {}

    @Override
    public void beforeCompletion() {
        commitIsInDoubt = !isEmpty() && (RegionCache.isPartlyRolledBack() || SilentRollbacks.isPending());
    }

    @Override
    public void afterCompletion(boolean successful, boolean delayed) {
        unlockAll();
    }

    /** Only a JTA transaction outlives its session. */
    @Override
    public void end() {
        if (!transactions.getTransactionCoordinatorBuilder().isJta() || !mayStillCommit()) {
            unlockAll();
        }
    }

    private boolean mayStillCommit() {
        return transactions.isJoined()
                && transactions
                        .getTransactionDriverControl()
                        .getStatus()
                        .isOneOf(TransactionStatus.ACTIVE, TransactionStatus.COMMITTING);
    }

    private void unlockAll() {
        if (!isEmpty()) {
            List.copyOf(unlocks.keySet()).forEach(this::unlock);
        }
    }

    /** A lock whose last write fails is kept, and so tried again. */
    private void unlock(Object lock) {
        Runnable unlock = unlocks.get(lock);
        if (unlock != null) {
            unlock.run();
            forget(lock);
        }
    }
}
