package dev.lru.hibernate;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.registry.selector.spi.StrategySelector;
import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cfg.CacheSettings;
import org.hibernate.service.spi.ServiceContributor;

/**
 * Decides whether a persistence unit gets our regions. Hibernate calls it once it has merged its settings from every
 * source and found the providers on the class path. A unit that was given no {@link Offer} is left alone.
 */
public final class RegionFactoryChooser implements ServiceContributor {

    /** The JPA property whose value is the {@link Offer}. */
    public static final String OFFER = "dev.lru.hibernate.offer";

    /**
     * What the application has for a persistence unit.
     *
     * @param outright whether the offer goes before any other provider
     * @param cache asked only if the offer is taken, and empty if the application has turned caching off
     */
    public record Offer(boolean outright, Supplier<Optional<SecondLevelCache>> cache) {

        /**
         * An offer that is not outright needs settings that ask for a cache and name no provider. Hibernate's own default of true does not
         * count as asking: entities that have long been marked cacheable must not be cached by surprise.
         */
        public boolean mayBeTakenWith(Map<String, Object> settings) {
            return outright
                    || ((isTrue(settings, CacheSettings.USE_SECOND_LEVEL_CACHE)
                                    || isTrue(settings, CacheSettings.USE_QUERY_CACHE))
                            && settings.get(CacheSettings.CACHE_REGION_FACTORY) == null);
        }
    }

    @Override
    public void contribute(StandardServiceRegistryBuilder registry) {
        if (registry.getSettings().get(OFFER) instanceof Offer offer && isTaken(offer, registry)) {
            Optional<SecondLevelCache> cache = offer.cache().get();
            if (cache.isPresent()) {
                registry.applySetting(CacheSettings.CACHE_REGION_FACTORY, new LruRegionFactory(cache.get()));
                // Without it, a cached mappedBy collection misses each change that is made on the owning side alone.
                if (registry.getSettings().get(CacheSettings.AUTO_EVICT_COLLECTION_CACHE) == null) {
                    registry.applySetting(CacheSettings.AUTO_EVICT_COLLECTION_CACHE, "true");
                }
            } else {
                registry.applySetting(CacheSettings.USE_SECOND_LEVEL_CACHE, "false");
                registry.applySetting(CacheSettings.USE_QUERY_CACHE, "false");
            }
        }
    }

    private static boolean isTaken(Offer offer, StandardServiceRegistryBuilder registry) {
        return offer.mayBeTakenWith(registry.getSettings())
                && (offer.outright()
                        || registry.getBootstrapServiceRegistry()
                                .requireService(StrategySelector.class)
                                .getRegisteredStrategyImplementors(RegionFactory.class)
                                .isEmpty());
    }

    private static boolean isTrue(Map<String, Object> settings, String name) {
        return Boolean.parseBoolean(String.valueOf(settings.get(name)).strip());
    }
}
