package dev.lru.hibernate;

import dev.lru.core.Lru;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.RegionCache;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/**
 * When each table last changed, which decides whether a cached query result still holds. A table is a key of a cache
 * that holds nothing, so the ledger has its moment and its locks. Another instance's change counts from its arrival.
 */
final class UpdateTimestamps implements StorageAccess {

    private record Table(Object name) {}

    private final Lru<Object, Object> nothing = Lru.builder().capacity(0).build();
    private final RegionCache tables;

    UpdateTimestamps(String name, Freshness manager) {
        tables = new RegionCache(manager.add(name, nothing));
    }

    /** The latest timestamp that a result may have and be out of date. */
    @Override
    public Object getFromCache(Object name, SharedSessionContractImplementor session) {
        // A session that began at the very moment of a change came after it.
        return tables.lastWritten(name) - 1;
    }

    /** Hibernate puts a timestamp in the future when it writes to a table, and the present one after the transaction. */
    @Override
    public void putIntoCache(Object name, Object timestamp, SharedSessionContractImplementor session) {
        SessionLocks locks = SessionContext.locksOf(session);
        Table table = new Table(name);
        if (!locks.holds(table)) {
            locks.add(table, tables.lock(name, Writer.NOBODY));
        }
        if ((Long) timestamp <= Moments.now()) {
            locks.release(table);
        }
    }

    @Override
    public boolean contains(Object name) {
        return tables.lastWritten(name) > 0;
    }

    @Override
    public void evictData(Object name) {
        tables.evict(name);
    }

    @Override
    public void evictData() {
        tables.evict(null);
    }

    @Override
    public void release() {
        nothing.close();
    }
}
