package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import dev.lru.freshness.ledger.OwnWrites;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.spring.SilentRollbacks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.transaction.spi.TransactionCoordinator;
import org.hibernate.resource.transaction.spi.TransactionObserver;
import org.hibernate.resource.transaction.spi.TransactionStatus;
import org.springframework.core.log.LogAccessor;

/**
 * The rows, regions and tables that one session is changing, and the outcome of its loads. Hibernate gives some locks
 * up before the commit, and forgets others when a flush, a commit or a callback fails. Here each lock lasts until the
 * transaction is over, and no longer than the session, so no lock needs a timeout.
 */
final class SessionLocks implements TransactionObserver, SessionEventListener {

    private static final long serialVersionUID = 1;

    /** The most loads that wait for a commit outside the caches, where no bound counts them. */
    private static final int MOST_WAITING = 1_000;

    /** The session's own locks do not count against the rows that it commits. */
    final Writer writer = new OwnWrites(null);

    private final TransactionCoordinator transactions;
    private final Map<Object, Runnable> unlocks = new LinkedHashMap<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private TransactionOutcome outcome = TransactionOutcome.SETTLED;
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

    /** The outcome of the running transaction, which from now on is watched for a silent rollback. */
    TransactionOutcome watch() {
        if (!outcome.isOpen()) {
            outcome = new TransactionOutcome();
            SilentRollbacks.watchThread();
        }
        return outcome;
    }

    /** Whether the latest transaction loaded the entry, and has taken nothing back. */
    boolean hasLoaded(RegionEntry entry) {
        return entry.outcome() == outcome && !outcome.isRolledBack() && !RegionCache.isPartlyRolledBack();
    }

    void afterCommit(Runnable offer) {
        if (waiting.size() < MOST_WAITING) {
            waiting.add(offer);
        }
    }

    boolean holds(Object lock) {
        return unlocks.containsKey(lock);
    }

    void add(Object lock, Runnable unlock) {
        boolean first = unlocks.isEmpty();
        unlocks.put(lock, unlock);
        if (first) {
            SilentRollbacks.watchThread();
        }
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

    /** Hibernate reports no end of a transaction whose rollback failed. */
    @Override
    public void afterBegin() {
        endLoads(false);
    }

    @Override
    public void beforeCompletion() {
        commitIsInDoubt = (outcome.isOpen() || !unlocks.isEmpty())
                && (RegionCache.isPartlyRolledBack() || SilentRollbacks.isPending());
    }

    @Override
    public void afterCompletion(boolean successful, boolean delayed) {
        unlockAll();
        endLoads(successful && !commitIsInDoubt);
    }

    /** Only a JTA transaction outlives its session. */
    @Override
    public void end() {
        if (!transactions.getTransactionCoordinatorBuilder().isJta() || !mayStillCommit()) {
            unlockAll();
            endLoads(false);
        }
    }

    private void endLoads(boolean committed) {
        if (!outcome.isOpen()) {
            return;
        }
        outcome.end(committed);
        try {
            if (committed) {
                waiting.forEach(Runnable::run);
            }
        } catch (RuntimeException failure) {
            // The transaction has committed, and must not seem to have failed.
            new LogAccessor(SessionLocks.class).warn(failure, "A loaded value could not be stored after its commit");
        } finally {
            waiting.clear();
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
        if (!unlocks.isEmpty()) {
            List.copyOf(unlocks.keySet()).forEach(this::unlock);
        }
    }

    /** Returns whether the session held the lock. A lock whose last evict fails is kept, and so tried again. */
    boolean unlock(Object lock) {
        Runnable unlock = unlocks.get(lock);
        if (unlock != null) {
            unlock.run();
            unlocks.remove(lock);
        }
        return unlock != null;
    }
}
