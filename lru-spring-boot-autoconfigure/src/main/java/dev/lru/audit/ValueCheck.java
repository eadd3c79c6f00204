package dev.lru.audit;

import dev.lru.intercept.ReadOnce;
import java.util.List;
import java.util.concurrent.Future;

/** Finds methods whose declared result does not survive in a cache. */
final class ValueCheck {

    private ValueCheck() {}

    static List<Finding> check(CacheUse use) {
        CachedMethod cached = use.cached();
        if (!CachedMethod.stores(use.operation())) {
            return List.of();
        }
        Class<?> value = cached.valueType().toClass();
        if (ReadOnce.includes(value)) {
            return List.of(Finding.Kind.READ_ONCE.warningAt(
                    cached,
                    "its result, a " + value.getSimpleName() + ", can be read only once, so it cannot be cached.",
                    "Return what it holds, such as a List or a byte[]."));
        }
        if (Future.class.isAssignableFrom(value) && value == cached.returnType().toClass()) {
            return List.of(Finding.Kind.READ_ONCE.warningAt(
                    cached,
                    "its result, a " + value.getSimpleName() + ", does not say when it is done, so it is never stored.",
                    "Return a CompletableFuture."));
        }
        return LazyAssociations.firstIn(cached).stream()
                .map(
                        association -> Finding.Kind.LAZY_ENTITY.warningAt(
                                cached,
                                "what it caches holds the lazy association " + association
                                        + ". Unless that is loaded first, later callers get a LazyInitializationException, or share one session.",
                                "Cache a copy of what callers need, such as List.copyOf(...), or load the association with @EntityGraph or join fetch."))
                .toList();
    }
}
