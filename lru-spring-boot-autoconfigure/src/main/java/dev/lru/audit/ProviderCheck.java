package dev.lru.audit;

import dev.lru.intercept.LruCacheInterceptor;
import java.util.ArrayList;
import java.util.List;
import org.springframework.cache.interceptor.CacheAspectSupport;

/** Finds this library's annotations where nothing would obey them, which would leave stale values. */
final class ProviderCheck {

    private ProviderCheck() {}

    /** @param anyIsOurs whether the application has any manager or cache of ours */
    static List<Finding> check(
            List<CachedMethod> methods, CacheLookup lookup, CacheAspectSupport aspect, boolean anyIsOurs) {
        List<Finding> findings = new ArrayList<>();
        for (CachedMethod cached : methods) {
            if (cached.ownAnnotations().isEmpty()) {
                continue;
            }
            // Tags are evicted in our caches, whichever ones the method's other annotations name.
            List<String> ofEntries = new ArrayList<>(cached.ownAnnotations());
            ofEntries.remove("@EvictTags");
            String other = ofEntries.isEmpty() ? null : lookup.firstCacheOf(cached, Owner.OTHER);
            if (other != null) {
                findings.add(onOtherProvider(cached, ofEntries, "the cache \"" + other + "\" belongs to"));
            } else if (cached.evictsTags() && !anyIsOurs && anyIsOther(methods, lookup)) {
                findings.add(onOtherProvider(cached, List.of("@EvictTags"), "every cache belongs to"));
            } else if (!(aspect instanceof LruCacheInterceptor)
                    && anyIsOurs
                    && CacheLookup.ownerOf(lookup.defaultManager()) != Owner.NONE) {
                findings.add(Finding.Kind.OTHER_PROVIDER.at(
                        cached,
                        ignored(cached.ownAnnotations()) + aspect.getClass().getName()
                                + " applies the cache annotations, in place of the starter's interceptor.",
                        "Use @EnableCaching with proxies and no CacheInterceptor of your own, or remove the annotation.",
                        true));
            }
        }
        return findings;
    }

    /** A manager that wraps others shows what it holds only through its caches. */
    private static boolean anyIsOther(List<CachedMethod> methods, CacheLookup lookup) {
        return CacheLookup.ownerOf(lookup.defaultManager()) == Owner.OTHER
                || methods.stream().anyMatch(cached -> lookup.firstCacheOf(cached, Owner.OTHER) != null);
    }

    private static Finding onOtherProvider(CachedMethod cached, List<String> annotations, String where) {
        return Finding.Kind.OTHER_PROVIDER.at(
                cached,
                ignored(annotations) + where + " another provider.",
                "Use a cache of an LruCacheManager, or remove the annotation. To run without caching, set"
                        + " spring.cache.type=none.",
                true);
    }

    private static String ignored(List<String> annotations) {
        return String.join(" and ", annotations) + " would be ignored, because ";
    }
}
