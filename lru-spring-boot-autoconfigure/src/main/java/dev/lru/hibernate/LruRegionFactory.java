package dev.lru.hibernate;

import dev.lru.freshness.ledger.Moments;
import dev.lru.sql.EntityLabels;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.spi.CacheTransactionSynchronization;
import org.hibernate.cache.spi.DomainDataRegion;
import org.hibernate.cache.spi.support.RegionFactoryTemplate;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.model.domain.NavigableRole;
import org.jspecify.annotations.Nullable;

/** Makes the regions of one persistence unit. */
final class LruRegionFactory extends RegionFactoryTemplate {

    private static final long serialVersionUID = 1;

    private final SecondLevelCache caches;
    private final Set<NavigableRole> withNaturalIds = ConcurrentHashMap.newKeySet();

    LruRegionFactory(SecondLevelCache caches) {
        this.caches = caches;
    }

    @Override
    public DomainDataRegion buildDomainDataRegion(
            DomainDataRegionConfig config, DomainDataRegionBuildingContext context) {
        verifyStarted();
        config.getNaturalIdCaching().forEach(naturalId -> withNaturalIds.add(naturalId.getNavigableRole()));
        DataStorage storage =
                new DataStorage(caches.cacheOf(qualify(config.getRegionName()), context.getSessionFactory()));
        return new DataRegion(config, this, storage, getImplicitCacheKeysFactory(), context);
    }

    @Override
    protected StorageAccess createQueryResultsRegionStorageAccess(String name, SessionFactoryImplementor user) {
        return new QueryStorage(caches.cacheOf(qualify(name), user), isLinked(), labels());
    }

    @Override
    protected StorageAccess createTimestampsRegionStorageAccess(String name, SessionFactoryImplementor user) {
        return new UpdateTimestamps(qualify(name), caches.freshness());
    }

    @Override
    public CacheTransactionSynchronization createTransactionContext(SharedSessionContractImplementor session) {
        return new SessionContext();
    }

    @Override
    public long nextTimestamp() {
        return Moments.now();
    }

    /** Hibernate adds it to a timestamp to mean "until the transaction ends", which no moment may overtake. */
    @Override
    public long getTimeout() {
        return Long.MAX_VALUE / 2;
    }

    @Nullable
    EntityLabels labels() {
        return caches.labels;
    }

    boolean isLinked() {
        return caches.freshness().hasPeers();
    }

    boolean cachesNaturalIdsOf(NavigableRole entity) {
        return withNaturalIds.contains(entity);
    }

    @Override
    protected void prepareForUse(SessionFactoryOptions options, Map<String, Object> settings) {}

    @Override
    protected void releaseFromUse() {}
}
