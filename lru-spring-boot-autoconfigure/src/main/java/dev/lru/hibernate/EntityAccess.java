package dev.lru.hibernate;

import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.model.domain.NavigableRole;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** The rows of one entity and its subclasses. */
final class EntityAccess extends DataAccess implements EntityDataAccess {

    private final NavigableRole entity;
    private final LruRegionFactory factory;
    private final boolean linked;

    EntityAccess(DataRegion region, EntityDataCachingConfig config) {
        super(region, config.getNavigableRole().getFullPath(), config.getAccessType());
        entity = config.getNavigableRole();
        factory = region.factory();
        linked = factory.isLinked();
    }

    @Override
    public Object generateCacheKey(
            Object id, EntityPersister persister, SessionFactoryImplementor sessions, @Nullable String tenant) {
        return keys.of(stockKeys.getEntityId(stockKeys.createEntityKey(id, persister, sessions, null)), tenant);
    }

    @Override
    public @Nullable Object get(SharedSessionContractImplementor session, Object key) {
        SessionContext context = SessionContext.of(session);
        RegionEntry found = find(context, key);
        if (found == null) {
            return null;
        }
        if (isCopiedFrom()) {
            context.mayCopy(found);
        }
        return found.value();
    }

    @Override
    public boolean insert(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return inserting(session);
    }

    @Override
    public boolean afterInsert(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return inserted(session, key, value);
    }

    @Override
    public boolean update(
            SharedSessionContractImplementor session,
            Object key,
            Object value,
            @Nullable Object version,
            @Nullable Object previousVersion) {
        if (getAccessType() == AccessType.READ_ONLY) {
            throw new UnsupportedOperationException(
                    entity.getFullPath() + " is cached as read-only, so it cannot be updated");
        }
        return false;
    }

    @Override
    public boolean afterUpdate(
            SharedSessionContractImplementor session,
            Object key,
            Object value,
            @Nullable Object version,
            @Nullable Object previousVersion,
            @Nullable SoftLock lock) {
        return updated(session, key, value, lock);
    }

    /** A commit's entry bears the moment of its storing. A copy would take that for its age, and miss an eviction. */
    @Override
    boolean storesWrites() {
        return super.storesWrites() && !isCopiedFrom();
    }

    /** See {@link SessionContext#mayCopy}. */
    private boolean isCopiedFrom() {
        return linked && factory.cachesNaturalIdsOf(entity);
    }
}
