package dev.lru.hibernate;

import org.hibernate.cache.cfg.spi.CollectionDataCachingConfig;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** The elements of one collection, by its owner's id. */
final class CollectionAccess extends DataAccess implements CollectionDataAccess {

    CollectionAccess(DataRegion region, CollectionDataCachingConfig config) {
        super(region, config.getNavigableRole().getFullPath(), config.getAccessType());
    }

    @Override
    public Object generateCacheKey(
            Object id, CollectionPersister persister, SessionFactoryImplementor sessions, @Nullable String tenant) {
        return keys.of(stockKeys.getCollectionId(stockKeys.createCollectionKey(id, persister, sessions, null)), tenant);
    }

    @Override
    public @Nullable Object get(SharedSessionContractImplementor session, Object key) {
        SessionContext context = SessionContext.of(session);
        RegionEntry found = find(context, key);
        if (found == null) {
            context.missed(this, key);
            return null;
        }
        return found.value();
    }

    @Override
    public boolean putFromLoad(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        SessionContext context = SessionContext.of(session);
        return storage.fillFromLoad(context, key, value, context.ageOf(this, key));
    }
}
