package dev.lru.audit;

import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.cache.interceptor.CacheableOperation;

/** Finds an evict or a put whose key can never equal a key that is cached, so that the old value stays. */
final class KeyMismatchCheck {

    private final BeanScan scan;
    private final CacheLookup lookup;
    private final Map<Lru<?, ?>, List<CacheUse>> usesByCache;
    private final IdentityHashMap<CacheUse, KeyType> keys = new IdentityHashMap<>();

    KeyMismatchCheck(BeanScan scan, CacheLookup lookup, List<CacheUse> everyUse) {
        this.scan = scan;
        this.lookup = lookup;
        usesByCache = CacheUse.byCache(everyUse);
    }

    List<Finding> check(List<CacheUse> uses) {
        List<Finding> findings = new ArrayList<>();
        for (CacheUse write : uses) {
            if (!isWrite(write)
                    || !write.cached().annotated()
                    || scan.jcacheNames().contains(write.cacheName())) {
                continue;
            }
            boolean isPut = CachedMethod.stores(write.operation());
            // One key for several caches may be meant for one of them, with another annotation for the rest.
            boolean missesAll = usesOfTheCache(write).stream()
                    .filter(other -> isWrite(other)
                            && other.cached().place().equals(write.cached().place()))
                    .allMatch(this::missesEveryKey);
            if (missesAll && !(isPut && scan.codeMayUseCaches(lookup))) {
                findings.add(finding(write, isPut));
            }
        }
        return findings;
    }

    private static boolean isWrite(CacheUse use) {
        return !(use.operation() instanceof CacheableOperation);
    }

    private boolean missesEveryKey(CacheUse write) {
        List<CacheUse> targets = targetsOf(write);
        return !targets.isEmpty()
                && targets.stream().noneMatch(target -> key(write).canEqual(key(target)));
    }

    /** An evict is meant for whatever is stored, and a put for whatever is read. */
    private List<CacheUse> targetsOf(CacheUse write) {
        boolean isPut = CachedMethod.stores(write.operation());
        return usesOfTheCache(write).stream()
                .filter(use -> isPut ? !isWrite(use) : CachedMethod.stores(use.operation()))
                .toList();
    }

    private List<CacheUse> usesOfTheCache(CacheUse use) {
        return usesByCache.getOrDefault(use.lru(), List.of());
    }

    private KeyType key(CacheUse use) {
        return keys.computeIfAbsent(use, CacheUse::key);
    }

    private Finding finding(CacheUse write, boolean isPut) {
        CacheUse example = targetsOf(write).stream()
                .min(Comparator.comparing(use -> use.cached().place()))
                .orElseThrow();
        boolean certain = !isPut
                && write.cached().isSurelyMeant()
                && write.operation().getCacheNames().size() == 1
                && write.operation().getCondition().isEmpty()
                && scan.seesEveryAnnotation()
                && !scan.codeMayUseCaches(lookup);
        return Finding.Kind.KEY_MISMATCH.at(
                write.cached(),
                "it " + (isPut ? "puts" : "evicts") + " a key that is "
                        + key(write).describe()
                        + ", which equals no key of the cache \"" + write.cacheName()
                        + "\", so the old value stays. The key of "
                        + example.cached().place() + " is " + key(example).describe() + ".",
                "Set key to give the same value and type, as in key = \"#p0.id\" or \"#p0.longValue()\""
                        + (isPut ? "." : ", or set allEntries = true."),
                certain);
    }
}
