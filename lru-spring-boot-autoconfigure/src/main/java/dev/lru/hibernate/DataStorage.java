package dev.lru.hibernate;

import dev.lru.freshness.Moments;
import dev.lru.freshness.RegionCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.cache.spi.support.DomainDataStorageAccess;

/**
 * A region's entries and its locks. What is locked is absent and stays so, so a lookup need not look at the locks.
 *
 * <p>A lock is counted before its evict, and dropped after its last write. So a value that passes the check of the
 * locks either meets no lock at all, or loses to one of those two writes.
 */
final class DataStorage extends RegionStorage implements DomainDataStorageAccess {

    private final Map<Object, Integer> lockedKeys = new ConcurrentHashMap<>();
    private final AtomicInteger regionLocks = new AtomicInteger();

    DataStorage(RegionCache cache) {
        super(cache);
    }

    @Override
    boolean isOpenFor(Object key) {
        return regionLocks.get() == 0 && !isLocked(key);
    }

    /** Offers a row that has just been committed by a session that began at that moment. */
    boolean fillWithNewRow(Object key, Object value, long since) {
        return fill(key, new RegionEntry(value, Moments.next()), since);
    }

    /** Other instances may serve the committed row until it changes, so they are told only at the end. */
    KeyLock lock(Object key, SessionLocks owner) {
        KeyLock lock = new KeyLock(key, owner);
        lockedKeys.merge(key, 1, Integer::sum);
        owner.add(lock, lock::evictAndUnlock);
        cache.evictHere(key, owner.writer);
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

    boolean isLocked(Object key) {
        return lockedKeys.containsKey(key);
    }

    /** One change of one row. */
    final class KeyLock implements SoftLock {

        private final Object key;
        private final SessionLocks owner;

        private KeyLock(Object key, SessionLocks owner) {
            this.key = key;
            this.owner = owner;
        }

        /**
         * Ends the lock with the committed value, which loses to any other writer since that moment. Returns false, and
         * does nothing, if another change is under way.
         */
        boolean putAndUnlock(Object value, long since) {
            if (!owner.holds(this) || regionLocks.get() > 0 || lockedKeys.getOrDefault(key, 0) > 1) {
                return false;
            }
            cache.put(key, new RegionEntry(value, Moments.next()), since, owner.writer);
            owner.forget(this);
            unlock();
            return true;
        }

        private void evictAndUnlock() {
            cache.evict(key, owner.writer);
            unlock();
        }

        private void unlock() {
            lockedKeys.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
        }
    }
}
