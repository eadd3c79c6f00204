package dev.lru.hibernate;

import dev.lru.freshness.RegionCache;
import org.hibernate.cache.CacheException;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A region's entries, in a cache of the manager. */
abstract class RegionStorage implements StorageAccess {

    final RegionCache cache;

    RegionStorage(RegionCache cache) {
        this.cache = cache;
    }

    final @Nullable RegionEntry find(Object key) {
        Object found = cache.get(key);
        if (found == null || found instanceof RegionEntry) {
            return (RegionEntry) found;
        }
        throw new CacheException("The cache '" + cache.name() + "' is a Hibernate region, but the application has"
                + " stored a value of its own in it. Rename its cache, or set hibernate.cache.region_prefix.");
    }

    /** Offers what a session has read after that moment, unless its transaction may have read its own changes. */
    final boolean fillFromLoad(SessionContext session, Object key, Object value, long since) {
        return !session.hasWritten() && fill(key, new RegionEntry(value, since), since);
    }

    /** Returns whether the cache was offered the entry. It may still have lost to a write. */
    final boolean fill(Object key, RegionEntry entry, long since) {
        boolean open = isOpenFor(key);
        if (open) {
            cache.fill(key, entry, since);
        }
        return open;
    }

    boolean isOpenFor(Object key) {
        return true;
    }

    @Override
    public @Nullable Object getFromCache(Object key, SharedSessionContractImplementor session) {
        RegionEntry found = find(key);
        return found == null ? null : found.value();
    }

    @Override
    public final void putIntoCache(Object key, Object value, SharedSessionContractImplementor session) {
        SessionContext context = SessionContext.of(session);
        fillFromLoad(context, key, value, context.opened);
    }

    @Override
    public final boolean contains(Object key) {
        return cache.contains(key);
    }

    @Override
    public final void evictData() {
        cache.clear();
    }

    @Override
    public final void evictData(Object key) {
        cache.evict(key, RegionCache.ANONYMOUS);
    }

    /** An instance that stops leaves the others their entries. */
    @Override
    public final void release() {
        cache.clearHere();
    }
}
