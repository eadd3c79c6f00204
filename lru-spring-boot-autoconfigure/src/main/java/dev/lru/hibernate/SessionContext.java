package dev.lru.hibernate;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.RegionCache;
import dev.lru.freshness.ledger.Moments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.SessionEventListener;
import org.hibernate.cache.spi.CacheTransactionSynchronization;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** What the regions know of one session. Like the session, it is for one thread at a time. */
final class SessionContext implements CacheTransactionSynchronization, SessionEventListener {

    private static final long serialVersionUID = 1;

    /** No row that the session has read is older. A session keeps its entities from one transaction to the next. */
    final long opened = RegionCache.readingSince();

    private long transactionBegan = opened;
    private long oldestCopy = opened;
    private @Nullable SessionLocks locks;
    private int statements;

    /** For each noted miss, the count of statements at that time. */
    private @Nullable Map<Object, Integer> misses;

    static SessionContext of(SharedSessionContractImplementor session) {
        return (SessionContext) session.getCacheTransactionSynchronization();
    }

    static SessionLocks locksOf(SharedSessionContractImplementor session) {
        SessionContext context = of(session);
        if (context.locks == null) {
            context.locks = SessionLocks.open(session);
        }
        return context.locks;
    }

    /** What a value that the session loads now must wait for. */
    static TransactionOutcome outcomeOf(SharedSessionContractImplementor session) {
        return session.isTransactionInProgress() ? locksOf(session).watch() : TransactionOutcome.SETTLED;
    }

    boolean hasLoaded(RegionEntry entry) {
        return locks != null && locks.hasLoaded(entry);
    }

    void afterCommit(Runnable offer) {
        requireNonNull(locks).afterCommit(offer);
    }

    /** The transaction's snapshot may disagree with an entry that is newer than this moment. */
    long transactionBegan() {
        return transactionBegan;
    }

    /**
     * Hibernate fills collections from cached query results, and natural ids from cached entities, as if from the
     * database. Another instance's evictions arrive one by one, so the copy's key may be evicted before the original's.
     * The copy must then lose to that eviction, although the session began later.
     */
    void mayCopy(RegionEntry original) {
        oldestCopy = Math.min(oldestCopy, original.since());
    }

    /** The age of a value that may have been copied from another entry. */
    long oldestCopy() {
        return oldestCopy;
    }

    /** Notes that the session's next statement loads this key. */
    void missed(SharedSessionContractImplementor session, DataAccess access, Object key) {
        if (misses == null) {
            misses = new HashMap<>();
            session.getEventListenerManager().addListener(this);
        }
        misses.put(List.of(access, key), statements);
    }

    /** Whether the session's latest statement is the one that followed the key's miss. */
    boolean wasJustMissed(DataAccess access, Object key) {
        return misses != null && Objects.equals(misses.remove(List.of(access, key)), statements - 1);
    }

    /** The age of a value that is a copy unless it follows a miss. */
    long ageOf(DataAccess access, Object key) {
        return misses != null && misses.remove(List.of(access, key)) != null ? opened : oldestCopy;
    }

    @Override
    public void jdbcExecuteStatementStart() {
        statements++;
    }

    /** The age that Hibernate gives to the session's query results. */
    @Override
    public long getCachingTimestamp() {
        return opened;
    }

    @Override
    public void transactionJoined() {
        transactionBegan = RegionCache.readingSince();
    }

    @Override
    public void transactionCompleting() {}

    @Override
    public void transactionCompleted(boolean successful) {
        transactionBegan = Moments.now();
    }
}
