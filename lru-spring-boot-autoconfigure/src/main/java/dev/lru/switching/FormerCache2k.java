package dev.lru.switching;

import org.cache2k.Cache2kBuilder;
import org.cache2k.config.Cache2kConfig;

/** Reads what a bean tells cache2k. */
final class FormerCache2k {

    private FormerCache2k() {}

    static void readBuilderCustomizer(Object customizer, Replacement into) {
        Cache2kConfig<Object, Object> configuration = new Cache2kConfig<>();
        BootCacheClasses.callCustomizer(customizer, Cache2kBuilder.of(configuration));
        if (configuration.getEntryCapacity() != Cache2kConfig.UNSET_LONG) {
            into.capacity(null, configuration.getEntryCapacity());
        }
        into.lifetime(null, configuration.getExpireAfterWrite(), false);
        into.lifetime(null, configuration.getIdleScanTime(), true);
        if (configuration.getExpiryPolicy() != null || configuration.getWeigher() != null) {
            into.leaveOut("cache2k's expiry policy or weigher");
        }
    }
}
