package dev.lru.autoconfigure;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds settings that are each valid, but of which one could never take effect. */
final class Contradictions {

    private static final String STALE_IF_ERROR = "stale-if-error";
    private static final String OR_DROP = " A cache drops an inherited setting with the value none.";

    private Contradictions() {}

    static void checkLifetimes(Map<String, SettingValue> cache) {
        SettingValue lifetime = cache.get("expire-after-write");
        if (lifetime == null) {
            return;
        }
        SettingValue refresh = cache.get("refresh-after-write");
        if (refresh != null && refresh.asDuration().compareTo(lifetime.asDuration()) >= 0) {
            throw refresh.rejected(
                    "contradicts " + lifetime + ": entries would expire before they are refreshed",
                    "Make refresh-after-write shorter than expire-after-write." + OR_DROP);
        }
    }

    /** Each {@code stale-if-error} must reach at least one cache whose entries can expire, by settings or by code. */
    static void checkStaleIfError(Collection<Map<String, SettingValue>> caches, BooleanSupplier codeGivesLifetimes) {
        Set<SettingValue> effective = caches.stream()
                .filter(cache -> SettingsBinder.bind(cache).hasLifetime())
                .flatMap(cache -> Stream.ofNullable(cache.get(STALE_IF_ERROR)))
                .collect(Collectors.toSet());
        for (Map<String, SettingValue> cache : caches) {
            SettingValue stale = cache.get(STALE_IF_ERROR);
            if (stale != null && !effective.contains(stale)) {
                // Finding out may search every bean, so it is asked late, and once.
                if (codeGivesLifetimes.getAsBoolean()) {
                    return;
                }
                throw stale.rejected(
                        "can never apply, as entries do not expire",
                        "Add expire-after-write or expire-after-access, or remove it.");
            }
        }
    }
}
