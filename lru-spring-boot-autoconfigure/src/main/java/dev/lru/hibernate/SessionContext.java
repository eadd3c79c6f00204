package dev.lru.hibernate;

import dev.lru.freshness.Moments;
import dev.lru.freshness.RegionCache;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.cache.spi.CacheTransactionSynchronization;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** What the regions know of one session. Like the session, it is for one thread at a time. */
final class SessionContext implements CacheTransactionSynchronization {

    /** Nothing that the session has read from the database is older. It keeps entities from one transaction to the next. */
    final long opened = RegionCache.readingSince();

    private long transactionBegan = opened;
    private long oldestCopy = opened;
    private @Nullable Set<Object> misses;
    private @Nullable SessionLocks locks;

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

    boolean hasWritten() {
        return locks != null && !locks.isEmpty();
    }

    /** Whether the entry is no newer than the transaction, whose snapshot might otherwise disagree with it. */
    boolean canSee(RegionEntry entry) {
        return entry.since() <= transactionBegan;
    }

    /**
     * Hibernate fills collections from cached query results, and natural ids from cached entities, as if from the
     * database. Another instance's evictions arrive one by one, so the copy's may come before the original's. The copy
     * must then lose to it, although the session began later.
     */
    void mayCopy(RegionEntry original) {
        oldestCopy = Math.min(oldestCopy, original.since());
    }

    /** The age of a value that may have been copied from another entry. */
    long oldestCopy() {
        return oldestCopy;
    }

    /** Notes that the key's next value will come from the database. */
    void missed(DataAccess access, Object key) {
        if (oldestCopy < opened) {
            misses = misses != null ? misses : new HashSet<>();
            misses.add(List.of(access, key));
        }
    }

    /** The age of a value that is a copy unless it follows a miss. */
    long ageOf(DataAccess access, Object key) {
        return misses != null && misses.remove(List.of(access, key)) ? opened : oldestCopy;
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
