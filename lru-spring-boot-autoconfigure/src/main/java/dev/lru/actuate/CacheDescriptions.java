package dev.lru.actuate;

import dev.lru.budget.Share;
import dev.lru.core.LruStats;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.EntryInfo;
import dev.lru.core.inspect.LoadTotals;
import dev.lru.core.order.KeepRecent;
import dev.lru.diagnostics.Advice;
import dev.lru.diagnostics.Analysis;
import dev.lru.diagnostics.Bound;
import dev.lru.diagnostics.Curve;
import dev.lru.diagnostics.KeyText;
import dev.lru.diagnostics.MissCauses;
import dev.lru.diagnostics.Recording;
import dev.lru.diagnostics.Removal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The endpoint's answers about one cache. A member that does not apply is left out, and no cached value is read. */
final class CacheDescriptions {

    private static final double NANOS_PER_MILLI = 1e6;

    private CacheDescriptions() {}

    static Map<String, Object> summary(ManagedCache cache) {
        return OperationResponseBody.of(summary(cache, cache.lru().stats()));
    }

    static Map<String, Object> details(ManagedCache cache, KeyQuery query, boolean keysShown) {
        Analysis analysis = cache.diagnostics().analyze();
        Map<String, Object> json = summary(cache, analysis.stats());
        json.put("missCauses", missCauses(analysis.missCauses()));
        json.put(
                "curve",
                analysis.curve().points().stream()
                        .map(point -> point(point, cache))
                        .toList());
        json.put("window", window(analysis.curve()));
        json.put("advice", advice(analysis.advice(), cache));
        cache.diagnostics().recording().ifPresent(recording -> json.put("recording", recording(recording)));
        json.put("keysShown", keysShown);
        if (keysShown) {
            List<Object> page = cache.inspection().page(query.offset(), query.limit());
            json.put("offset", query.offset());
            json.put("oldestFirst", page.stream().map(KeyText::of).toList());
            if (query.key() != null) {
                json.put("key", key(cache, query.key()));
            }
        }
        return OperationResponseBody.of(json);
    }

    private static Map<String, Object> summary(ManagedCache cache, LruStats stats) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", cache.cache().getName());
        json.put("cacheManager", cache.managerName());
        json.putAll(bound(cache.bound(), cache));
        KeepRecent kept = cache.inspection().keepRecent();
        if (!kept.isAll()) {
            json.put("keepRecent", kept.toString());
        }
        json.put("size", cache.lru().size());
        if (cache.bound().limitsWeight()) {
            json.put("weight", cache.lru().weight());
        }
        json.put("hits", stats.hits());
        json.put("misses", stats.misses());
        json.put("hitRate", stats.hitRate());
        if (cache.inspection().features().shared()) {
            json.put("sharedHits", cache.inspection().read(CacheState::fetchesSinceReset));
        }
        json.put("puts", stats.puts());
        json.put("evictions", stats.evictions());
        json.put("refusals", stats.refusals());
        json.put("staleServed", stats.staleServed());
        LoadTotals loads = cache.inspection().read(CacheState::loadsSinceReset);
        double meanNanos = cache.inspection().read(CacheState::loadTotals).meanNanos();
        json.put("loads", loads.count());
        json.put("loadMillis", (double) loads.nanos() / NANOS_PER_MILLI);
        json.put("savedMillis", (double) stats.hits() * meanNanos / NANOS_PER_MILLI);
        cache.share().ifPresent(share -> json.put("memory", share(share)));
        VerificationSection.addTo(json, cache.cache());
        return json;
    }

    private static Map<String, Object> share(Share share) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("used", share.used());
        json.put("share", share.bytes());
        json.put("reason", share.reason().word());
        json.put("explanation", share.reason().sentence());
        return json;
    }

    /** Bytes that the budget sets have a name of their own, since no request can change them. */
    private static Map<String, Object> bound(Bound bound, ManagedCache cache) {
        Map<String, Object> json = new LinkedHashMap<>();
        boolean inBudget = cache.share().isPresent();
        if (inBudget ? bound.capacity() != Integer.MAX_VALUE : bound.limitsEntries()) {
            json.put("capacity", bound.capacity());
        }
        if (bound.limitsWeight()) {
            json.put(inBudget ? "bytes" : "maxWeight", bound.maxWeight());
        }
        return json;
    }

    private static Map<String, Object> missCauses(MissCauses causes) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("firstTime", causes.firstTime());
        json.put("capacity", causes.capacity());
        json.put("expired", causes.expired());
        json.put("invalidated", causes.invalidated());
        return json;
    }

    private static Map<String, Object> point(Curve.Point point, ManagedCache cache) {
        Map<String, Object> json = bound(point.bound(), cache);
        json.put("hitRate", point.hitRate());
        return json;
    }

    private static Map<String, Object> window(Curve curve) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("lookups", curve.lookups());
        json.put("hitRate", curve.hitRate());
        return json;
    }

    private static Map<String, Object> advice(Advice advice, ManagedCache cache) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("verdict", word(advice.verdict()));
        if (advice.point() != null) {
            json.putAll(point(advice.point(), cache));
        }
        json.put("reason", advice.reason());
        return json;
    }

    private static Map<String, Object> recording(Recording recording) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("operations", recording.operations());
        json.put("limit", recording.limit());
        json.put("running", recording.isRunning());
        return json;
    }

    private static Map<String, Object> key(ManagedCache cache, String text) {
        Optional<EntryInfo> entry = cache.heldKeys(text).stream()
                .map(cache.inspection()::inspect)
                .filter(Objects::nonNull)
                .findFirst();
        Optional<Map<String, Object>> removal =
                cache.diagnostics().lastRemoval(text).map(CacheDescriptions::removal);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("text", text);
        json.put("present", entry.isPresent());
        if (entry.isPresent()) {
            json.putAll(entry(entry.get(), cache.bound()));
            removal.ifPresent(last -> json.put("lastRemoval", last));
        } else {
            json.putAll(removal.orElse(Map.of("cause", "unknown")));
        }
        return json;
    }

    private static Map<String, Object> entry(EntryInfo entry, Bound bound) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("rank", entry.rank());
        json.put("ageMillis", TimeUnit.NANOSECONDS.toMillis(entry.ageNanos()));
        if (bound.limitsWeight()) {
            json.put("weight", entry.weight());
        }
        if (entry.nanosLeft() != Long.MAX_VALUE) {
            json.put("millisLeft", TimeUnit.NANOSECONDS.toMillis(entry.nanosLeft()));
        }
        return json;
    }

    private static Map<String, Object> removal(Removal removal) {
        Instant at = Instant.now().minus(removal.ago()).truncatedTo(ChronoUnit.MILLIS);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("cause", word(removal.cause()));
        if (removal.table() != null) {
            json.put("table", removal.table());
        }
        json.put("millisAgo", removal.ago().toMillis());
        json.put("at", at.toString());
        return json;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
