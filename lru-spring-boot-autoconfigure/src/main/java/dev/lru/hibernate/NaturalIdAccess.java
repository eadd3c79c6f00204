package dev.lru.hibernate;

import dev.lru.sql.EntityLabels;
import org.hibernate.cache.cfg.spi.NaturalIdDataCachingConfig;
import org.hibernate.cache.spi.access.NaturalIdDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.MappingMetamodel;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** The ids of one entity, by natural id. */
final class NaturalIdAccess extends DataAccess implements NaturalIdDataAccess {

    /** As in the name that Hibernate gives such a region. */
    private static final String SUFFIX = "##NaturalId";

    private final String entity;

    NaturalIdAccess(DataRegion region, NaturalIdDataCachingConfig config) {
        super(region, config.getNavigableRole().getFullPath() + SUFFIX, config.getAccessType(), null);
        entity = config.getNavigableRole().getFullPath();
    }

    @Override
    long[] tablesOf(EntityLabels labels, MappingMetamodel mappings, Object key, Object value) {
        return labels.ofEntity(mappings.getEntityDescriptor(entity), value, true);
    }

    @Override
    public Object generateCacheKey(
            Object naturalId, EntityPersister persister, SharedSessionContractImplementor session) {
        Object values = stockKeys.getNaturalIdValues(stockKeys.createNaturalIdKey(naturalId, persister, session));
        return keys.of(
                values instanceof Object[] parts && parts.length == 1 && parts[0] != null ? parts[0] : values,
                session.getTenantIdentifier());
    }

    @Override
    public Object getNaturalIdValues(Object key) {
        return getCacheKeyId(key);
    }

    @Override
    public @Nullable Object get(SharedSessionContractImplementor session, Object key) {
        RegionEntry found = find(SessionContext.of(session), key);
        return found == null ? null : found.value();
    }

    @Override
    public boolean putFromLoad(
            SharedSessionContractImplementor session, Object key, Object id, @Nullable Object version) {
        return loaded(session, key, id, null, SessionContext.of(session).oldestCopy());
    }

    @Override
    public boolean insert(SharedSessionContractImplementor session, Object key, Object id) {
        return inserting(session);
    }

    @Override
    public boolean afterInsert(SharedSessionContractImplementor session, Object key, Object id) {
        return inserted(session, key, id, null);
    }

    @Override
    public boolean update(SharedSessionContractImplementor session, Object key, Object id) {
        return false;
    }

    @Override
    public boolean afterUpdate(
            SharedSessionContractImplementor session, Object key, Object id, @Nullable SoftLock lock) {
        return updated(session, key, id, null, lock);
    }
}
