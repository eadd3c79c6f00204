package dev.lru.hibernate;

import org.hibernate.cache.cfg.spi.CollectionDataCachingConfig;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.cfg.spi.EntityDataCachingConfig;
import org.hibernate.cache.cfg.spi.NaturalIdDataCachingConfig;
import org.hibernate.cache.spi.CacheKeysFactory;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.NaturalIdDataAccess;
import org.hibernate.cache.spi.support.DomainDataRegionTemplate;

/** A region of entities, collections or natural ids. It has no fields, as its methods run in the super constructor. */
final class DataRegion extends DomainDataRegionTemplate {

    DataRegion(
            DomainDataRegionConfig config,
            LruRegionFactory factory,
            DataStorage storage,
            CacheKeysFactory keys,
            DomainDataRegionBuildingContext context) {
        super(config, factory, storage, keys, context);
    }

    @Override
    public EntityDataAccess generateEntityAccess(EntityDataCachingConfig config) {
        return new EntityAccess(this, config);
    }

    @Override
    public CollectionDataAccess generateCollectionAccess(CollectionDataCachingConfig config) {
        return new CollectionAccess(this, config);
    }

    @Override
    public NaturalIdDataAccess generateNaturalIdAccess(NaturalIdDataCachingConfig config) {
        return new NaturalIdAccess(this, config);
    }

    DataStorage storage() {
        return (DataStorage) getCacheStorageAccess();
    }

    LruRegionFactory factory() {
        return (LruRegionFactory) getRegionFactory();
    }
}
