package dev.lru.audit;

import dev.lru.freshness.GuardedCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.cache.interceptor.CacheOperation;

/** Creates each cache of ours that an annotation names, so that it can be seen before its first use. */
final class AnnotatedCaches {

    private AnnotatedCaches() {}

    static Set<GuardedCache> create(BeanScan scan, CacheLookup lookup) {
        List<CacheLookup.Found> named = new ArrayList<>();
        for (CachedMethod cached : scan.methods()) {
            for (CacheOperation operation : cached.operations()) {
                operation.getCacheNames().forEach(name -> named.add(lookup.find(operation, name)));
            }
        }
        scan.jcacheNames().forEach(name -> named.add(lookup.find(lookup.defaultManager(), name)));

        return named.stream()
                .flatMap(found -> Stream.ofNullable(found.lru()))
                .flatMap(lru -> Stream.ofNullable(GuardedCache.of(lru)))
                .collect(Collectors.toSet());
    }
}
