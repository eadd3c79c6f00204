package dev.lru.metrics;

import dev.lru.cache.LruCache;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.CheckOutcome;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;

/** The meter of a cache whose hits are checked. */
final class VerificationMeters {

    private VerificationMeters() {}

    static void bind(LruCache cache, Tags tags, MeterRegistry registry) {
        CacheChecks checks = CacheChecks.of(cache);
        if (checks == null) {
            return;
        }
        for (CheckOutcome outcome : CheckOutcome.values()) {
            FunctionCounter.builder("cache.verifications", checks, each ->
                            (double) each.totals().count(outcome))
                    .description("The hits that were picked to be checked against their method")
                    .tags(tags)
                    .tags("cache", cache.getName(), "result", outcome.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
    }
}
