package dev.lru.hibernate;

import dev.lru.sql.EntityLabels;
import org.hibernate.cache.cfg.spi.CollectionDataCachingConfig;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.MappingMetamodel;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** The elements of one collection, by its owner's id. */
final class CollectionAccess extends DataAccess implements CollectionDataAccess {

    private final String role;
    private final Restrictions elements;

    CollectionAccess(DataRegion region, CollectionDataCachingConfig config) {
        super(
                region,
                config.getNavigableRole().getFullPath(),
                config.getAccessType(),
                config.getOwnerVersionComparator());
        role = config.getNavigableRole().getFullPath();
        elements = Restrictions.ofElements(role, region.getSessionFactory());
    }

    @Override
    long[] tablesOf(EntityLabels labels, MappingMetamodel mappings, Object key, Object value) {
        return labels.ofCollection(mappings.getCollectionDescriptor(role), RegionKeys.idOf(key));
    }

    @Override
    public Object generateCacheKey(
            Object id, CollectionPersister persister, SessionFactoryImplementor sessions, @Nullable String tenant) {
        return keys.of(stockKeys.getCollectionId(stockKeys.createCollectionKey(id, persister, sessions, null)), tenant);
    }

    @Override
    public @Nullable Object get(SharedSessionContractImplementor session, Object key) {
        SessionContext context = SessionContext.of(session);
        // Hibernate 6.6 would load each element by its id, and fail at an element that a filter hides.
        RegionEntry found = elements.filtersOf(session).isEmpty() ? find(context, key) : null;
        if (found == null) {
            if (context.oldestCopy() < context.opened) {
                context.missed(session, this, key);
            }
            return null;
        }
        return found.value();
    }

    @Override
    public boolean putFromLoad(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return loaded(session, key, value, version, SessionContext.of(session).ageOf(this, key));
    }
}
