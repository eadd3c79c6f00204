package dev.lru.hibernate;

import dev.lru.hibernate.DataStorage.KeyLock;
import java.util.function.BooleanSupplier;
import org.hibernate.cache.CacheException;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.cache.spi.support.AbstractCachedDomainDataAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Hibernate's protocol of loads, locks and commits. Every concurrency strategy locks what it changes. They differ in
 * whether a commit stores its value, and whether a transaction sees entries that are newer than itself.
 */
abstract class DataAccess extends AbstractCachedDomainDataAccess {

    final DataStorage storage;
    final RegionKeys keys;

    /** Takes ids apart as the running version of Hibernate does. */
    final CacheKeysFactory stockKeys;

    private final AccessType type;
    private final boolean hidesNewerEntries;

    DataAccess(DataRegion region, String role, AccessType type) {
        super(region, region.storage());
        this.type = type;
        storage = region.storage();
        keys = new RegionKeys(role, region.getName());
        stockKeys = region.getEffectiveKeysFactory();
        hidesNewerEntries = type == AccessType.READ_WRITE || type == AccessType.TRANSACTIONAL;
    }

    @Override
    public final AccessType getAccessType() {
        return type;
    }

    /** Hibernate declares this for entities and for collections, but not in their common interface. */
    public final Object getCacheKeyId(Object key) {
        return RegionKeys.idOf(key);
    }

    final @Nullable RegionEntry find(SessionContext session, Object key) {
        RegionEntry found = storage.find(key);
        return found == null || (hidesNewerEntries && !session.canSee(found)) ? null : found;
    }

    @Override
    public final SoftLock lockItem(SharedSessionContractImplementor session, Object key, @Nullable Object version) {
        return storage.lock(key, SessionContext.locksOf(session));
    }

    @Override
    public final void unlockItem(SharedSessionContractImplementor session, Object key, @Nullable SoftLock lock) {
        SessionLocks locks = SessionContext.locksOf(session);
        if (lock != null && locks.holds(lock)) {
            locks.release(lock);
        } else {
            evict(key);
        }
    }

    @Override
    public final void remove(SharedSessionContractImplementor session, Object key) {
        if (!storage.isLocked(key)) {
            evict(key);
        }
    }

    /** A bulk statement locks the region here, since {@link #lockRegion} does not say for which session. */
    @Override
    public final void removeAll(SharedSessionContractImplementor session) {
        storage.lockAll(SessionContext.locksOf(session));
    }

    /** Nonstrict is the strategy for rows that the database may complete, so it always reads them back. */
    boolean storesWrites() {
        return type != AccessType.NONSTRICT_READ_WRITE;
    }

    final boolean inserting(SharedSessionContractImplementor session) {
        SessionContext.locksOf(session).addInsert();
        return false;
    }

    /** No instance has a copy of a new row, so none is told. */
    final boolean inserted(SharedSessionContractImplementor session, Object key, Object value) {
        return storeAfterCommit(session, () -> storage.fillWithNewRow(key, value, SessionContext.of(session).opened));
    }

    final boolean updated(SharedSessionContractImplementor session, Object key, Object value, @Nullable SoftLock lock) {
        boolean stored = lock instanceof KeyLock held
                && storeAfterCommit(session, () -> held.putAndUnlock(value, SessionContext.of(session).opened));
        if (!stored) {
            unlockItem(session, key, lock);
        }
        return stored;
    }

    private boolean storeAfterCommit(SharedSessionContractImplementor session, BooleanSupplier store) {
        try {
            return storesWrites() && !SessionContext.locksOf(session).isCommitInDoubt() && store.getAsBoolean();
        } catch (RuntimeException failure) {
            // Hibernate logs this kind and goes on. Any other would fail a transaction that has committed.
            throw new CacheException("A committed row could not be stored in '" + storage.cache.name() + "'", failure);
        }
    }
}
