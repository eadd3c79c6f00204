package dev.lru.hibernate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.binder.internal.TenantIdBinder;
import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.spi.entry.CacheEntry;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.internal.FilterImpl;
import org.hibernate.metamodel.MappingMetamodel;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.MappingMetamodelImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * What may hide an entity's rows from a load by id: {@code @SQLRestriction}, and filters with {@code applyToLoadByKey}.
 * Hibernate applies both in SQL only, and not to what it finds in a cache.
 */
final class Restrictions {

    private final SessionFactoryImplementor sessions;

    /** Asked for late, since Hibernate describes the entities only after it has made the regions. */
    private final SingletonSupplier<List<EntityPersister>> types;

    private Restrictions(SessionFactoryImplementor sessions, Function<MappingMetamodel, List<EntityPersister>> types) {
        this.sessions = sessions;
        this.types = SingletonSupplier.of(() -> types.apply(sessions.getMappingMetamodel()));
    }

    static Restrictions ofEntity(EntityDataCachingConfig entity, SessionFactoryImplementor sessions) {
        return new Restrictions(
                sessions,
                model -> entity.getCachedTypes().stream()
                        .map(type -> model.getEntityDescriptor(type.getFullPath()))
                        .toList());
    }

    static Restrictions ofElements(String collection, SessionFactoryImplementor sessions) {
        return new Restrictions(sessions, model -> {
            CollectionPart elements = model.getCollectionDescriptor(collection)
                    .getAttributeMapping()
                    .getElementDescriptor();
            return elements.getPartMappingType() instanceof EntityMappingType type
                    ? List.of(type.getEntityPersister())
                    : List.of();
        });
    }

    boolean mayHideRows() {
        return types.obtain().stream().anyMatch(EntityPersister::hasWhereRestrictions);
    }

    /** The names and arguments of the session's filters, or nothing if no filter applies to a load of this entity. */
    List<@Nullable Object> filtersOf(SharedSessionContractImplementor session) {
        LoadQueryInfluencers influencers = session.getLoadQueryInfluencers();
        if (!influencers.hasEnabledFilters()) {
            return List.of();
        }
        List<@Nullable Object> filters = new ArrayList<>();
        for (String name : new TreeSet<>(influencers.getEnabledFilterNames())) {
            // The tenant is in Hibernate's key already.
            if (!name.equals(TenantIdBinder.FILTER_NAME)
                    && influencers.getEnabledFilter(name) instanceof FilterImpl filter
                    && filter.isAppliedToLoadByKey()) {
                filters.add(name);
                for (String parameter :
                        new TreeSet<>(sessions.getFilterDefinition(name).getParameterNames())) {
                    filters.add(argument(filter, parameter));
                }
            }
        }
        boolean applies = !filters.isEmpty()
                && types.obtain().stream().anyMatch(type -> type.isAffectedByEnabledFilters(influencers, true));
        return applies ? filters : List.of();
    }

    private static @Nullable Object argument(FilterImpl filter, String parameter) {
        Object argument = filter.getParameter(parameter);
        if (argument == null) {
            Supplier<?> resolver = filter.getParameterResolver(parameter);
            argument = resolver == null ? null : resolver.get();
        }
        return argument instanceof Collection<?> several ? several.toArray() : argument;
    }

    /**
     * An update may hide the row, and a cached collection that still named the row would then fail to load. Hibernate
     * evicts a {@code mappedBy} collection only when an element changes its owner.
     */
    void lockCollectionsWith(Object updated, SharedSessionContractImplementor session) {
        if (!mayHideRows()) {
            return;
        }
        MappingMetamodelImplementor model = sessions.getMappingMetamodel();
        CacheEntry row =
                (CacheEntry) types.obtain().get(0).getCacheEntryStructure().destructure(updated, sessions);
        List<String> properties =
                List.of(model.getEntityDescriptor(row.getSubclass()).getPropertyNames());
        for (EntityPersister type : types.obtain()) {
            Set<String> roles = model.getCollectionRolesByEntityParticipant(type.getEntityName());
            for (String role : roles == null ? Set.<String>of() : roles) {
                CollectionPersister collection = model.getCollectionDescriptor(role);
                if (collection.getCacheAccessStrategy() instanceof CollectionAccess access) {
                    String mappedBy = collection.isOneToMany() ? collection.getMappedByProperty() : null;
                    int owner = mappedBy == null ? -1 : properties.indexOf(mappedBy);
                    if (owner < 0) {
                        access.removeAll(session);
                    } else if (row.getDisassembledState()[owner] != null) {
                        access.lockItem(session, access.keys.of(row.getDisassembledState()[owner], null), null);
                    }
                }
            }
        }
    }
}
