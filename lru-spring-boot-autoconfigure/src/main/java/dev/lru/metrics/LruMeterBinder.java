package dev.lru.metrics;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.diagnostics.Diagnostics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Gives every cache its meters, including caches made after start-up, which Boot's own binding leaves out. It hears of
 * cache managers as a post-processor, because one may itself depend on a registry.
 */
public final class LruMeterBinder implements MeterBinder, BeanPostProcessor {

    private final Diagnostics diagnostics;
    private final Map<String, LruCacheManager> managers = new LinkedHashMap<>();
    private final List<MeterRegistry> registries = new ArrayList<>();

    public LruMeterBinder(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof LruCacheManager manager) {
            synchronized (this) {
                managers.put(beanName, manager);
                registries.forEach(registry -> bind(beanName, manager, registry));
            }
        }
        return bean;
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        registries.add(registry);
        managers.forEach((beanName, manager) -> bind(beanName, manager, registry));
    }

    private void bind(String beanName, LruCacheManager manager, MeterRegistry registry) {
        String managerTag = managerTag(beanName);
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
