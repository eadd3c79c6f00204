package dev.lru.hibernate;

import dev.lru.freshness.ledger.Moments;
import dev.lru.hibernate.DataStorage.RowLock;
import dev.lru.hibernate.RegionStorage.Overwrite;
import dev.lru.sql.EntityLabels;
import java.util.Comparator;
import java.util.function.BooleanSupplier;
import org.hibernate.CacheMode;
import org.hibernate.cache.CacheException;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.cache.spi.support.AbstractCachedDomainDataAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.MappingMetamodel;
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

    private final @Nullable EntityLabels labels;
    private final AccessType type;
    private final boolean hidesNewerEntries;
    private final @Nullable Comparator<Object> versions;

    @SuppressWarnings("unchecked")
    DataAccess(DataRegion region, String role, AccessType type, @Nullable Comparator<?> versions) {
        super(region, region.storage());
        this.type = type;
        this.versions = (Comparator<Object>) versions;
        labels = region.factory().labels();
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
        long newest = hidesNewerEntries ? session.transactionBegan() : Long.MAX_VALUE;
        RegionEntry found = storage.find(session, key, newest);
        return found == null || found.since() > newest ? null : found;
    }

    /** The labels of the rows that the key's value was read from. */
    abstract long[] tablesOf(EntityLabels labels, MappingMetamodel mappings, Object key, Object value);

    private long[] tablesOf(SharedSessionContractImplementor session, Object key, Object value) {
        return labels == null
                ? RegionEntry.NO_TABLES
                : tablesOf(labels, session.getFactory().getMappingMetamodel(), key, value);
    }

    /** Offers a value that the session has read after that moment. */
    final boolean loaded(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version, long since) {
        RegionEntry loaded = new RegionEntry(
                value, version, since, SessionContext.outcomeOf(session), tablesOf(session, key, value));
        boolean refresh = session.getCacheMode().getJpaStoreMode() == CacheMode.REFRESH.getJpaStoreMode();
        return storage.offer(
                SessionContext.of(session),
                key,
                keys.rowOf(key),
                loaded,
                present -> overwrite(present, version, refresh));
    }

    /**
     * An older version comes from a replica that lags. Where newer entries are hidden, a second copy of the same row
     * would only turn the hits of running transactions into misses.
     */
    private Overwrite overwrite(RegionEntry present, @Nullable Object version, boolean refresh) {
        int order = versions == null || version == null || present.version() == null
                ? 0
                : versions.compare(version, present.version());
        if (order > 0 || (order == 0 && (refresh || present.outcome() == TransactionOutcome.UNREAD))) {
            return Overwrite.AT_ONCE;
        }
        return order < 0 || (hidesNewerEntries && !present.outcome().isOpen()) ? Overwrite.NEVER : Overwrite.AT_COMMIT;
    }

    @Override
    public final void evict(Object key) {
        storage.evictData(keys.rowOf(key));
    }

    @Override
    public final SoftLock lockItem(SharedSessionContractImplementor session, Object key, @Nullable Object version) {
        return storage.lock(keys.rowOf(key), SessionContext.locksOf(session));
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
        evict(key);
    }

    /** A bulk statement locks the region here, since {@link #lockRegion} does not say for which session. */
    @Override
    public final void removeAll(SharedSessionContractImplementor session) {
        storage.lockAll(SessionContext.locksOf(session));
    }

    /** Whether a committed value may be served as it was written. If not, it only keeps older versions out. */
    boolean servesWrites() {
        return true;
    }

    /** A new row needs no lock, but its commit must be checked. */
    final boolean inserting(SharedSessionContractImplementor session) {
        SessionContext.locksOf(session).watch();
        return false;
    }

    /** No instance has a copy of a new row, so no instance is told. */
    final boolean inserted(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        long since = SessionContext.of(session).opened;
        return storeAfterCommit(
                session,
                version,
                () -> storage.fill(key, keys.rowOf(key), committed(session, key, value, version), since));
    }

    final boolean updated(
            SharedSessionContractImplementor session,
            Object key,
            Object value,
            @Nullable Object version,
            @Nullable SoftLock lock) {
        long since = SessionContext.of(session).opened;
        boolean stored = lock instanceof RowLock held
                && storeAfterCommit(
                        session,
                        version,
                        () -> storage.putAndUnlock(
                                held,
                                SessionContext.locksOf(session),
                                key,
                                committed(session, key, value, version),
                                since));
        if (!stored) {
            unlockItem(session, key, lock);
        }
        return stored;
    }

    private RegionEntry committed(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return new RegionEntry(
                value,
                version,
                Moments.next(),
                servesWrites() ? TransactionOutcome.SETTLED : TransactionOutcome.UNREAD,
                tablesOf(session, key, value));
    }

    private boolean storeAfterCommit(
            SharedSessionContractImplementor session, @Nullable Object version, BooleanSupplier store) {
        // Nonstrict is the strategy for rows that the database may complete, so it always reads them back.
        boolean stores = type != AccessType.NONSTRICT_READ_WRITE && (servesWrites() || version != null);
        try {
            return stores && !SessionContext.locksOf(session).isCommitInDoubt() && store.getAsBoolean();
        } catch (RuntimeException failure) {
            // Hibernate logs a CacheException and goes on. Any other exception would fail a transaction that has
            // committed.
            throw new CacheException("A committed row could not be stored in '" + storage.cache.name() + "'", failure);
        }
    }
}
