package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import dev.lru.freshness.SourceReads;
import dev.lru.freshness.ledger.Writer;
import java.util.function.Function;
import org.hibernate.cache.CacheException;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A region's entries, in a cache of the manager. A key's row is as {@link RegionKeys} defines it. */
abstract class RegionStorage implements StorageAccess {

    /** When a loaded value takes the place of the entry that the key has. */
    enum Overwrite {
        AT_ONCE,
        /** Other sessions can use the present entry meanwhile. */
        AT_COMMIT,
        NEVER
    }

    final RegionCache cache;

    RegionStorage(RegionCache cache) {
        this.cache = cache;
    }

    /** The entry, if the session's own transaction loaded it, or another had committed by that moment. */
    final @Nullable RegionEntry find(SessionContext session, Object key, long committedBy) {
        RegionEntry found = entry(cache.get(key));
        if (found == null || !(found.outcome().isCommittedBy(committedBy) || session.hasLoaded(found))) {
            return null;
        }
        SourceReads load = found.tables().length == 0 ? null : SourceReads.current();
        if (load != null) {
            load.add(found.tables());
        }
        return found;
    }

    /** The labels of the rows behind a query's result. */
    long[] tablesOf(Object key) {
        return RegionEntry.NO_TABLES;
    }

    /** Offers a loaded value. Returns whether the cache took it. */
    final boolean offer(
            SessionContext session, Object key, Object row, RegionEntry loaded, Function<RegionEntry, Overwrite> rule) {
        RegionEntry present = entry(cache.peek(key));
        Overwrite overwrite =
                present == null || present.outcome().isRolledBack() ? Overwrite.AT_ONCE : rule.apply(present);
        if (overwrite == Overwrite.NEVER) {
            return false;
        }
        if (present != null && present.outcome().isOpen()) {
            // If overlapping transactions displaced each other's loads, no entry would last until its commit.
            overwrite = present.outcome() == loaded.outcome() ? Overwrite.AT_ONCE : Overwrite.AT_COMMIT;
        }
        if (overwrite == Overwrite.AT_COMMIT && loaded.outcome().isOpen()) {
            session.afterCommit(() -> offer(session, key, row, loaded, rule));
            return false;
        }
        return fill(key, row, loaded, loaded.since());
    }

    final boolean fill(Object key, Object row, RegionEntry entry, long since) {
        return cache.fill(key, row, entry, entry.tables(), since, Writer.NOBODY);
    }

    private @Nullable RegionEntry entry(@Nullable Object value) {
        if (value == null || value instanceof RegionEntry) {
            return (RegionEntry) value;
        }
        throw new CacheException("The cache '" + cache.name() + "' is a Hibernate region, but the application has"
                + " stored a value of its own in it. Rename its cache, or set hibernate.cache.region_prefix.");
    }

    @Override
    public @Nullable Object getFromCache(Object key, SharedSessionContractImplementor session) {
        RegionEntry found = find(SessionContext.of(session), key, Long.MAX_VALUE);
        return found == null ? null : found.value();
    }

    /** Hibernate puts a query's result only if the present one was of no use. */
    @Override
    public final void putIntoCache(Object key, Object value, SharedSessionContractImplementor session) {
        SessionContext context = SessionContext.of(session);
        RegionEntry loaded =
                new RegionEntry(value, null, context.opened, SessionContext.outcomeOf(session), tablesOf(key));
        offer(context, key, key, loaded, present -> Overwrite.AT_ONCE);
    }

    @Override
    public final boolean contains(Object key) {
        return cache.peek(key) instanceof RegionEntry entry
                && !entry.outcome().isRolledBack()
                && entry.outcome() != TransactionOutcome.UNREAD;
    }

    @Override
    public final void evictData() {
        cache.evict(null);
    }

    @Override
    public final void evictData(Object row) {
        cache.evict(row);
    }

    /** An instance that stops leaves the other instances their entries. */
    @Override
    public final void release() {
        cache.clearHere();
    }
}
