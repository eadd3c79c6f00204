package dev.lru.intercept.audit;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.cache.interceptor.CacheOperation;

/** Creates each cache of ours that an annotation names, so that it can be seen before its first use. */
final class AnnotatedCaches {

    private AnnotatedCaches() {}

    /** @param managers those of ours, to find a cache that a decorator hides */
    static List<LruCache> create(BeanScan scan, CacheLookup lookup, Supplier<Collection<LruCacheManager>> managers) {
        List<CacheLookup.Found> named = new ArrayList<>();
        for (CachedMethod cached : scan.methods()) {
            for (CacheOperation operation : cached.operations()) {
                operation.getCacheNames().forEach(name -> named.add(lookup.find(operation, name)));
            }
        }
        scan.jcacheNames().forEach(name -> named.add(lookup.find(lookup.defaultManager(), name)));

        Set<LruCache> caches = new LinkedHashSet<>();
        for (CacheLookup.Found found : named) {
            if (found.cache() instanceof LruCache cache) {
                caches.add(cache);
            } else if (found.lru() != null) {
                behindDecorator(found.lru(), managers.get()).ifPresent(caches::add);
            }
        }
        return List.copyOf(caches);
    }

    @SuppressWarnings("ReferenceEquality") // The very same store.
    private static Optional<LruCache> behindDecorator(Lru<?, ?> lru, Collection<LruCacheManager> managers) {
        return managers.stream()
                .flatMap(manager -> manager.getCacheNames().stream().map(manager::findCache))
                .filter(cache -> cache != null && cache.getNativeCache() == lru)
                .findFirst();
    }
}
