package dev.lru.metrics;

import dev.lru.shared.SharedCounts;
import dev.lru.shared.SharedCounts.Count;
import dev.lru.shared.SharedTier;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;

/** The meters of the values in Redis. */
public final class SharedMeterBinder implements MeterBinder {

    private static final String GETS = "Lookups in Redis";
    private static final String UNFIT = "Keys and values that could not go to Redis, or could not be read back";

    private final SharedTier tier;

    public SharedMeterBinder(SharedTier tier) {
        this.tier = tier;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("lru.shared.up", tier, each -> each.isUp() ? 1 : 0)
                .description("1 while shared caches use Redis, else 0")
                .register(registry);
        FunctionCounter.builder("lru.shared.calls", tier, SharedTier::calls)
                .description("Round trips to Redis, heartbeats included")
                .register(registry);
        FunctionCounter.builder("lru.shared.failures", tier, SharedTier::failures)
                .description("Calls to Redis that timed out or failed")
                .register(registry);
        FunctionCounter.builder("lru.shared.voids", tier, SharedTier::voids)
                .description("Times that every shared value became void, as a write may have been missed")
                .register(registry);
        tier.forEachCache(counts -> List.of(
                        counter("gets", counts, Count.HITS, GETS).tag("result", "hit"),
                        counter("gets", counts, Count.MISSES, GETS).tag("result", "miss"),
                        counter("stores", counts, Count.STORES, "Values sent to Redis"),
                        counter("waits", counts, Count.WAITS, "Waits for another instance's load"),
                        counter("unfit", counts, Count.UNFIT_VALUES, UNFIT).tag("kind", "value"),
                        counter("unfit", counts, Count.UNFIT_KEYS, UNFIT).tag("kind", "key"),
                        counter("unfit", counts, Count.UNREADABLE, UNFIT).tag("kind", "unreadable"))
                .forEach(counter -> counter.register(registry)));
    }

    private static FunctionCounter.Builder<SharedCounts> counter(
            String name, SharedCounts counts, Count count, String description) {
        return FunctionCounter.builder("lru.shared." + name, counts, each -> each.get(count))
                .description(description)
                .tags("cache", counts.cache(), "cache.manager", LruMeterBinder.managerTag(counts.manager()));
    }
}
