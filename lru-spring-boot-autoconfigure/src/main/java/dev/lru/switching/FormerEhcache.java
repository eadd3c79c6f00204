package dev.lru.switching;

import java.lang.reflect.Method;
import java.net.URL;
import java.time.Duration;
import java.util.Objects;
import org.ehcache.config.CacheConfiguration;
import org.ehcache.config.ResourcePools;
import org.ehcache.config.ResourceType;
import org.ehcache.config.SizedResourcePool;
import org.ehcache.config.units.MemoryUnit;
import org.ehcache.expiry.ExpiryPolicy;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.xml.XmlConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads Ehcache's own options, which JCache has no words for. */
final class FormerEhcache {

    private FormerEhcache() {}

    static void readFile(URL file, ClassLoader classLoader, Replacement into) {
        new XmlConfiguration(file, classLoader)
                .getCacheConfigurations()
                .forEach((name, cache) -> read(name, cache, into));
    }

    static void readConfiguration(@Nullable String cache, Object configuration, Replacement into) {
        // What Eh107Configuration.fromEhcacheCacheConfiguration returns has no public way back.
        Method getter = ReflectionUtils.findMethod(configuration.getClass(), "getCacheConfiguration");
        Object own;
        if (getter == null) {
            own = ((Eh107Configuration<?, ?>) configuration).unwrap(CacheConfiguration.class);
        } else {
            ReflectionUtils.makeAccessible(getter);
            own = Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, configuration));
        }
        read(cache, (CacheConfiguration<?, ?>) own, into);
    }

    private static void read(@Nullable String cache, CacheConfiguration<?, ?> configuration, Replacement into) {
        ResourcePools pools = configuration.getResourcePools();
        SizedResourcePool heap = pools.getPoolForResource(ResourceType.Core.HEAP);
        if (heap != null && heap.getUnit() instanceof MemoryUnit unit) {
            into.maxWeight(cache, unit.toBytes(heap.getSize()));
        } else if (heap != null) {
            into.capacity(cache, heap.getSize());
        }
        if (pools.getResourceTypeSet().stream().anyMatch(tier -> tier != ResourceType.Core.HEAP)) {
            into.leaveOut("Ehcache's tiers outside the heap");
        }
        ExpiryPolicy<?, ?> expiry = configuration.getExpiryPolicy();
        // Ehcache's own policies look at neither key nor value.
        if (expiry.getClass().getName().startsWith("org.ehcache.")) {
            Duration afterRead = expiry.getExpiryForAccess(null, () -> null);
            into.lifetime(
                    cache, afterRead != null ? afterRead : expiry.getExpiryForCreation(null, null), afterRead != null);
        } else {
            into.leaveOut("the ExpiryPolicy " + expiry.getClass().getName());
        }
    }
}
