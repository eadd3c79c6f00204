package dev.lru.metrics;

import dev.lru.budget.MemoryBudget;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.Lru;
import dev.lru.diagnostics.Diagnostics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Gives every cache its meters, including caches made after start-up, which Boot's own binding leaves out. */
public final class LruMeterBinder implements MeterBinder, ManagerAttachment {

    private final Diagnostics diagnostics;
    private final MemoryBudget budget;
    private final Function<LruCacheManager, String> managerNames;
    private final List<LruCacheManager> managers = new ArrayList<>();
    private final List<MeterRegistry> registries = new ArrayList<>();

    public LruMeterBinder(
            Diagnostics diagnostics, MemoryBudget budget, Function<LruCacheManager, String> managerNames) {
        this.diagnostics = diagnostics;
        this.budget = budget;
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
        Gauge.builder("lru.memory.budget", budget, MemoryBudget::bytes)
                .description("The memory for all caches that have no bound of their own")
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        Gauge.builder("lru.memory.used", budget, MemoryBudget::used)
                .description("The estimated memory that those caches take")
                .baseUnit(BaseUnits.BYTES)
                .register(registry);
        managers.forEach(manager -> bind(manager, registry));
    }

    private void bind(LruCacheManager manager, MeterRegistry registry) {
        String managerTag = managerTag(managerNames.apply(manager));
        manager.forEachCache(cache -> {
            // Prometheus drops a meter whose tag keys differ from its namesakes', so the keys are the same as Boot's.
            Tags tags = Tags.of("cache.manager", managerTag, "name", cache.getName());
            Lru<Object, Object> lru = cache.getNativeCache();
            new CacheMeters(lru, diagnostics.watch(lru), budget, cache.getName(), tags).bindTo(registry);
            VerificationMeters.bind(cache, tags, registry);
        });
    }

    /** As Boot has it: {@code "localCacheManager"} gives {@code "local"}, and {@code "cacheManager"} stays. */
    static String managerTag(String beanName) {
        return beanName.replaceFirst("(?i)(?<=.)cacheManager$", "");
    }
}
