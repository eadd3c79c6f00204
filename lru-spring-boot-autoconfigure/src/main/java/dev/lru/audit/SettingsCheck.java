package dev.lru.audit;

import dev.lru.cache.LruCacheManager;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds settings for a cache that nothing uses. */
final class SettingsCheck {

    private SettingsCheck() {}

    static List<Finding> check(
            BeanScan scan,
            CacheLookup lookup,
            Collection<LruCacheManager> managers,
            Function<Set<String>, Map<String, String>> unusedNames) {
        Set<String> used = new TreeSet<>(scan.jcacheNames());
        managers.forEach(manager -> used.addAll(manager.getCacheNames()));
        for (CachedMethod cached : scan.methods()) {
            cached.operations().forEach(operation -> used.addAll(operation.getCacheNames()));
        }
        // A manager that wraps ours may lengthen the names that annotations give, as with a tenant.
        boolean mayRename = CacheLookup.ownerOf(lookup.defaultManager()) == Owner.UNKNOWN;
        List<Finding> findings = new ArrayList<>();
        unusedNames.apply(used).forEach((name, meant) -> {
            // Code can ask for a cache by any name later on. Then only a near miss is suspect.
            if (mayRename ? !name.contains(meant) : !meant.isEmpty() || !scan.codeMayUseCaches(lookup)) {
                findings.add(new Finding(
                        Finding.Kind.UNUSED_SETTINGS,
                        name.matches("[\\w-]+") ? "lru.caches." + name : "lru.caches[" + name + "]",
                        name,
                        "no cache annotation uses a cache of that name.",
                        meant.isEmpty()
                                ? "Correct the name, or remove these settings."
                                : "Did you mean \"" + meant + "\"?",
                        false));
            }
        });
        return findings;
    }
}
