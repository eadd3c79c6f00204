package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.cache.spi.support.DomainDataStorageAccess;

/** A region of rows, which sessions lock while they change them. */
final class DataStorage extends RegionStorage implements DomainDataStorageAccess {

    /** One change of one row. Compared by identity, since a session may lock a row several times. */
    static final class RowLock implements SoftLock {
        private final Object row;

        private RowLock(Object row) {
            this.row = row;
        }
    }

    DataStorage(RegionCache cache) {
        super(cache);
    }

    RowLock lock(Object row, SessionLocks owner) {
        RowLock lock = new RowLock(row);
        owner.add(lock, cache.lock(row, owner.writer));
        return lock;
    }

    void lockAll(SessionLocks owner) {
        if (!owner.holds(this)) {
            owner.add(this, cache.lock(null, owner.writer));
        }
    }

    /**
     * Ends the lock with the committed entry, which loses to any other writer since that moment, and to any other lock.
     * Returns false if the session does not hold the lock. */
    boolean putAndUnlock(RowLock lock, SessionLocks owner, Object key, RegionEntry committed, long since) {
        boolean held = owner.unlock(lock);
        if (held) {
            cache.fill(key, lock.row, committed, committed.tables(), since, owner.writer);
        }
        return held;
    }
}
