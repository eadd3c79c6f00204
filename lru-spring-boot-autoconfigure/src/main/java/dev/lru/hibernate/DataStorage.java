package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.cache.spi.support.DomainDataStorageAccess;

/**
 * A region's entries and its locks. A locked row has no entry and takes none, so a lookup need not look at the locks.
 *
 * <p>A lock is counted before its first evict, and dropped after its last. So a value that passes the check of the
 * locks either meets no lock at all, or loses to one of those two evicts.
 */
final class DataStorage extends RegionStorage implements DomainDataStorageAccess {

    private final Map<Object, Integer> lockedKeys = new ConcurrentHashMap<>();
    private final AtomicInteger regionLocks = new AtomicInteger();

    DataStorage(RegionCache cache) {
        super(cache);
    }

    @Override
    boolean isOpenFor(Object row) {
        return regionLocks.get() == 0 && !isLocked(row);
    }

    /** Other instances may serve the committed row until it changes, so they are told only at the end. */
    KeyLock lock(Object row, SessionLocks owner) {
        KeyLock lock = new KeyLock(row, owner);
        lockedKeys.merge(row, 1, Integer::sum);
        owner.add(lock, lock::evictAndUnlock);
        cache.evictHere(row, owner.writer);
        return lock;
    }

    void lockAll(SessionLocks owner) {
        if (!owner.holds(this)) {
            regionLocks.incrementAndGet();
            owner.add(this, () -> {
                cache.clear();
                regionLocks.decrementAndGet();
            });
            cache.clearHere();
        }
    }

    boolean isLocked(Object row) {
        return lockedKeys.containsKey(row);
    }

    /** One change of one row. */
    final class KeyLock implements SoftLock {

        private final Object row;
        private final SessionLocks owner;

        private KeyLock(Object row, SessionLocks owner) {
            this.row = row;
            this.owner = owner;
        }

        /**
         * Ends the lock with the committed entry, which loses to any other writer since that moment. Returns false, and
         * does nothing, if another change is under way.
         */
        boolean putAndUnlock(Object key, RegionEntry committed, long since) {
            if (!owner.holds(this) || regionLocks.get() > 0 || lockedKeys.getOrDefault(row, 0) > 1) {
                return false;
            }
            cache.evict(row, owner.writer);
            cache.fill(key, row, committed, since, owner.writer);
            owner.forget(this);
            unlock();
            return true;
        }

        private void evictAndUnlock() {
            cache.evict(row, owner.writer);
            unlock();
        }

        private void unlock() {
            lockedKeys.computeIfPresent(row, (same, count) -> count == 1 ? null : count - 1);
        }
    }
}
