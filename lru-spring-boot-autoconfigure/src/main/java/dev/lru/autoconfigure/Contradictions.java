package dev.lru.autoconfigure;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Finds settings that are each valid, but of which one could never take effect. */
final class Contradictions {

    private static final List<String> LIFETIMES =
            List.of("expire-after-write", "expire-after-access", "expire-nulls-after");

    private Contradictions() {}

    /** @param codeGivesLifetimes asked late and at most once, since finding out may search every bean */
    static void check(Collection<Map<String, SettingValue>> caches, BooleanSupplier codeGivesLifetimes) {
        // Each stale-if-error must reach at least one cache whose entries can expire.
        Set<SettingValue> idle = new LinkedHashSet<>();
        Set<SettingValue> effective = new HashSet<>();
        for (Map<String, SettingValue> cache : caches) {
            SettingValue lifetime = cache.get("expire-after-write");
            SettingValue refresh = cache.get("refresh-after-write");
            if (lifetime != null && refresh != null && refresh.asDuration().compareTo(lifetime.asDuration()) >= 0) {
                throw refresh.rejected(
                        "contradicts " + lifetime + ": entries would expire before they are refreshed",
                        "Make refresh-after-write shorter than expire-after-write. A cache drops an inherited setting with the value none.");
            }
            SettingValue stale = cache.get("stale-if-error");
            if (stale != null) {
                (Collections.disjoint(cache.keySet(), LIFETIMES) ? idle : effective).add(stale);
            }
        }
        idle.removeAll(effective);
        if (!idle.isEmpty() && !codeGivesLifetimes.getAsBoolean()) {
            throw idle.iterator()
                    .next()
                    .rejected(
                            "can never apply, as entries do not expire",
                            "Add expire-after-write or expire-after-access, or remove it.");
        }
    }
}
