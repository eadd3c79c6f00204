package dev.lru.hibernate;

import dev.lru.sql.EntityLabels;
import java.util.List;
import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.spi.access.AccessType;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.SoftLock;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.MappingMetamodel;
import org.hibernate.metamodel.model.domain.NavigableRole;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** The rows of one entity and its subclasses. */
final class EntityAccess extends DataAccess implements EntityDataAccess {

    private final NavigableRole entity;
    private final LruRegionFactory factory;
    private final boolean linked;
    private final Restrictions restrictions;

    EntityAccess(DataRegion region, EntityDataCachingConfig config) {
        super(
                region,
                config.getNavigableRole().getFullPath(),
                config.getAccessType(),
                config.isVersioned() ? config.getVersionComparatorAccess().get() : null);
        entity = config.getNavigableRole();
        factory = region.factory();
        linked = factory.isLinked();
        restrictions = Restrictions.ofEntity(config, region.getSessionFactory());
    }

    @Override
    long[] tablesOf(EntityLabels labels, MappingMetamodel mappings, Object key, Object value) {
        return labels.ofEntity(mappings.getEntityDescriptor(entity.getFullPath()), RegionKeys.idOf(key), true);
    }

    @Override
    public Object generateCacheKey(
            Object id, EntityPersister persister, SessionFactoryImplementor sessions, @Nullable String tenant) {
        return keys.of(stockKeys.getEntityId(stockKeys.createEntityKey(id, persister, sessions, null)), tenant);
    }

    @Override
    public @Nullable Object get(SharedSessionContractImplementor session, Object key) {
        SessionContext context = SessionContext.of(session);
        Object filtered = filtered(session, key);
        RegionEntry found = find(context, filtered == null ? key : filtered);
        if (found == null) {
            if (filtered != null) {
                context.missed(session, this, filtered);
            }
            return null;
        }
        if (isCopiedFrom()) {
            context.mayCopy(found);
        }
        return found.value();
    }

    @Override
    public boolean putFromLoad(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        SessionContext context = SessionContext.of(session);
        Object filtered = filtered(session, key);
        if (filtered == null) {
            return loaded(session, key, value, version, context.opened);
        }
        // A collection or a native query also brings rows that the filters hide.
        return context.wasJustMissed(this, filtered) && loaded(session, filtered, value, version, context.opened);
    }

    /** The key under the session's filters, or null if no filter applies. */
    private @Nullable Object filtered(SharedSessionContractImplementor session, Object key) {
        List<@Nullable Object> filters = restrictions.filtersOf(session);
        return filters.isEmpty() ? null : keys.filtered(key, session.getTenantIdentifier(), filters);
    }

    @Override
    public boolean insert(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return inserting(session);
    }

    @Override
    public boolean afterInsert(
            SharedSessionContractImplementor session, Object key, Object value, @Nullable Object version) {
        return inserted(session, key, value, version);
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
        restrictions.lockCollectionsWith(value, session);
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
        return updated(session, key, value, version, lock);
    }

    /**
     * Only the database can tell whether a written row passes a restriction. And a commit's entry bears the moment of its
     * storing, so a copy that took that moment for its age could miss an eviction.
     */
    @Override
    boolean servesWrites() {
        return !restrictions.mayHideRows() && !isCopiedFrom();
    }

    /** See {@link SessionContext#mayCopy}. */
    private boolean isCopiedFrom() {
        return linked && factory.cachesNaturalIdsOf(entity);
    }
}
