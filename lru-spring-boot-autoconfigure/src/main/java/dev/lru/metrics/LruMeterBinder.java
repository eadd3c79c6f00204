package dev.lru.metrics;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.Lru;
import dev.lru.diagnostics.Diagnostics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Gives every cache its meters, including caches made after start-up, which Boot's own binding leaves out. */
public final class LruMeterBinder implements MeterBinder, ManagerAttachment {

    private final Diagnostics diagnostics;
    private final Function<LruCacheManager, String> managerNames;
    private final List<LruCacheManager> managers = new ArrayList<>();
    private final List<MeterRegistry> registries = new ArrayList<>();

    public LruMeterBinder(Diagnostics diagnostics, Function<LruCacheManager, String> managerNames) {
        this.diagnostics = diagnostics;
        this.managerNames = managerNames;
    }

    @Override
    public synchronized void attach(LruCacheManager manager) {
        managers.add(manager);
        registries.forEach(registry -> bind(manager, registry));
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        registries.add(registry);
        managers.forEach(manager -> bind(manager, registry));
    }

    private void bind(LruCacheManager manager, MeterRegistry registry) {
        String managerTag = managerTag(managerNames.apply(manager));
        manager.forEachCache(cache -> {
            // Prometheus drops a meter whose tag keys differ from those of others of its name, so these are Boot's.
            Tags tags = Tags.of("cache.manager", managerTag, "name", cache.getName());
            Lru<Object, Object> lru = cache.getNativeCache();
            new CacheMeters(lru, diagnostics.watch(lru), cache.getName(), tags).bindTo(registry);
        });
    }

    /** As Boot has it: {@code "localCacheManager"} gives {@code "local"}, and {@code "cacheManager"} stays. */
    private static String managerTag(String beanName) {
        return beanName.replaceFirst("(?i)(?<=.)cacheManager$", "");
    }
}
