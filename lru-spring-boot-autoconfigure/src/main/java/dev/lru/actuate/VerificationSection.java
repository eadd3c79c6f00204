package dev.lru.actuate;

import dev.lru.cache.LruCache;
import dev.lru.verify.CacheChecks;
import dev.lru.verify.CheckOutcome;
import java.util.LinkedHashMap;
import java.util.Map;

/** The {@code verification} member of a cache whose hits are checked. */
final class VerificationSection {

    private VerificationSection() {}

    static void addTo(Map<String, Object> cacheJson, LruCache cache) {
        CacheChecks checks = CacheChecks.of(cache);
        if (checks == null) {
            return;
        }
        CacheChecks.Summary summary = checks.summary();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("share", checks.share());
        json.put("checked", summary.checked());
        json.put("wrong", summary.count(CheckOutcome.WRONG));
        json.put("outdated", summary.count(CheckOutcome.OUTDATED));
        json.put("oldestOutdatedMillis", summary.oldestOutdated().toMillis());
        json.put("varying", summary.count(CheckOutcome.VARYING));
        json.put("discarded", summary.count(CheckOutcome.DISCARDED));
        json.put("failed", summary.count(CheckOutcome.FAILED));
        json.put("findings", summary.findings());
        cacheJson.put("verification", json);
    }
}
