package dev.lru.switching;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** Reads what beans tell a JCache provider. */
final class FormerJCache {

    private FormerJCache() {}

    /** Runs the customizer on a manager that only takes notes. A real one might open files, or join a cluster. */
    static void readCustomizer(Object customizer, Replacement into) {
        List<String> created = new ArrayList<>();
        Object manager = Proxy.newProxyInstance(
                CacheManager.class.getClassLoader(),
                new Class<?>[] {CacheManager.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "createCache" -> {
                        created.add((String) arguments[0]);
                        readConfiguration((String) arguments[0], arguments[1], into);
                        yield null;
                    }
                    case "getCacheNames" -> List.copyOf(created);
                    case "getCache", "enableStatistics", "enableManagement" -> null;
                    default -> throw new UnsupportedOperationException(method.getName());
                });
        BootCacheClasses.callCustomizer(customizer, manager);
    }

    @SuppressWarnings("unchecked") // JCache asks for the class of a generic type.
    static void readManager(Object bean, Replacement into) {
        CacheManager manager = (CacheManager) bean;
        for (String name : manager.getCacheNames()) {
            readConfiguration(name, manager.getCache(name).getConfiguration(Configuration.class), into);
        }
    }

    static void readConfiguration(@Nullable String cache, Object configuration, Replacement into) {
        if (configuration.getClass().getName().startsWith("org.ehcache.")) {
            FormerEhcache.readConfiguration(cache, configuration, into);
            return;
        }
        if (configuration.getClass() != MutableConfiguration.class) {
            into.leaveOut("what a " + configuration.getClass().getName() + " adds to JCache's options");
        }
        if (configuration instanceof CompleteConfiguration<?, ?> complete) {
            ExpiryPolicy expiry = complete.getExpiryPolicyFactory().create();
            Duration afterRead = expiry.getExpiryForAccess();
            Duration lifetime = Objects.requireNonNullElse(afterRead, expiry.getExpiryForCreation());
            if (!lifetime.isEternal()) {
                into.lifetime(
                        cache,
                        java.time.Duration.of(
                                lifetime.getDurationAmount(),
                                lifetime.getTimeUnit().toChronoUnit()),
                        afterRead != null);
            }
            if (expiry.getClass().getPackage() != ExpiryPolicy.class.getPackage()) {
                into.leaveOut("the ExpiryPolicy " + expiry.getClass().getName());
            }
            if (complete.isReadThrough()
                    || complete.isWriteThrough()
                    || complete.getCacheEntryListenerConfigurations().iterator().hasNext()) {
                into.leaveOut("a JCache loader, writer or listener");
            }
        }
    }
}
