package dev.lru.metrics;

import dev.lru.budget.MemoryBudget;
import dev.lru.budget.Share;
import dev.lru.core.Lru;
import dev.lru.core.LruStats;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.diagnostics.Bound;
import dev.lru.diagnostics.CacheDiagnostics;
import dev.lru.diagnostics.Curve;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The meters of one cache. Counters read its totals, so that a reset of the counts never turns them back. */
final class CacheMeters extends CacheMeterBinder<Lru<?, ?>> {

    private final Lru<?, ?> lru;
    private final CacheDiagnostics diagnostics;
    private final MemoryBudget budget;

    CacheMeters(Lru<?, ?> lru, CacheDiagnostics diagnostics, MemoryBudget budget, String cacheName, Tags tags) {
        super(lru, cacheName, tags);
        this.lru = lru;
        this.diagnostics = diagnostics;
        this.budget = budget;
    }

    @Override
    protected Long size() {
        return (long) lru.size();
    }

    @Override
    protected long hitCount() {
        return totalsOf(lru).hits();
    }

    @Override
    protected Long missCount() {
        return totalsOf(lru).misses();
    }

    @Override
    protected Long evictionCount() {
        return totalsOf(lru).evictions();
    }

    @Override
    protected long putCount() {
        return totalsOf(lru).puts();
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
        bindCounter(registry, "cache.refusals", "Entries not stored because they were too heavy", LruStats::refusals);
        bindCounter(
                registry,
                "cache.stale.served",
                "Expired values that stood in for a failed load",
                LruStats::staleServed);
        Gauge.builder("cache.capacity", lru, cache -> capacity())
                .description("The most entries that the cache holds")
                .tags(getTagsWithCacheName())
                .register(registry);
        if (diagnostics.bound().limitsWeight()) {
            bindBytes(registry, "cache.weight", "The weight of the entries held", Lru::weight);
            bindBytes(registry, "cache.max.weight", "The most weight that the cache holds", Lru::maxWeight);
        }
        for (int point = 0; point < Curve.SCALES.size(); point++) {
            bindCurvePoint(registry, point);
        }
        bindLoads(registry);
        if (!Inspection.of(lru).hasOwnBound()) {
            bindShare(registry);
        }
    }

    private void bindLoads(MeterRegistry registry) {
        Inspection inspection = Inspection.of(lru);
        FunctionTimer.builder(
                        "cache.load.time",
                        inspection,
                        cache -> cache.read(CacheState::loads),
                        cache -> (double) cache.read(CacheState::loadNanos),
                        TimeUnit.NANOSECONDS)
                .description("The loads that gave a value")
                .tags(getTagsWithCacheName())
                .register(registry);
        // A meter holds its object weakly, and its function strongly.
        TimeSaved saved = new TimeSaved(inspection);
        FunctionCounter.builder("cache.time.saved", lru, cache -> saved.seconds())
                .description("The hits, each valued at the mean load time")
                .baseUnit("seconds")
                .tags(getTagsWithCacheName())
                .register(registry);
    }

    private void bindShare(MeterRegistry registry) {
        shareGauge("cache.memory.used", share -> (double) share.used())
                .description("The estimated memory that the entries take")
                .register(registry);
        for (Share.Reason reason : budget.reasons()) {
            shareGauge("cache.memory.share", share -> share.reason() == reason ? (double) share.bytes() : 0)
                    .description("The cache's share of the memory budget, or 0 if it has it for another reason")
                    .tag("reason", reason.word())
                    .register(registry);
        }
    }

    private Gauge.Builder<?> shareGauge(String name, ToDoubleFunction<Share> bytes) {
        return Gauge.builder(
                        name,
                        lru,
                        cache -> budget.shareOf(cache).map(bytes::applyAsDouble).orElse(Double.NaN))
                .baseUnit(BaseUnits.BYTES)
                .tags(getTagsWithCacheName());
    }

    private void bindCounter(MeterRegistry registry, String name, String description, ToLongFunction<LruStats> count) {
        FunctionCounter.builder(name, lru, cache -> (double) count.applyAsLong(totalsOf(cache)))
                .description(description)
                .tags(getTagsWithCacheName())
                .register(registry);
    }

    private void bindBytes(MeterRegistry registry, String name, String description, ToLongFunction<Lru<?, ?>> bytes) {
        Gauge.builder(name, lru, cache -> (double) bytes.applyAsLong(cache))
                .description(description)
                .baseUnit(BaseUnits.BYTES)
                .tags(getTagsWithCacheName())
                .register(registry);
    }

    private void bindCurvePoint(MeterRegistry registry, int point) {
        Gauge.builder("cache.curve.hit.rate", diagnostics, cache -> hitRate(cache, point))
                .description("The hit rate that a multiple of the bound would have given on recent traffic")
                .tags(getTagsWithCacheName())
                .tag("scale", Curve.SCALES.get(point).toString().replace(".0", ""))
                .register(registry);
    }

    private static LruStats totalsOf(Lru<?, ?> lru) {
        return Inspection.of(lru).read(CacheState::totals);
    }

    private double capacity() {
        Bound bound = diagnostics.bound();
        boolean byBudgetAlone = budget.isShared() && budget.shareOf(lru).isPresent();
        return bound.limitsEntries() && !byBudgetAlone ? bound.capacity() : Double.NaN;
    }

    private static double hitRate(CacheDiagnostics cache, int point) {
        List<Curve.Point> points = cache.curve().points();
        return points.isEmpty() ? Double.NaN : points.get(point).hitRate();
    }
}
