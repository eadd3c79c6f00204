package dev.lru.intercept;

import dev.lru.intercept.LruCacheInterceptor.Context;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;

/**
 * One annotation of a method, or one expression of {@code @CacheTags}, {@code @EvictTags} or {@code @CacheLifetime},
 * whose value then takes the place of the key.
 *
 * @param targets null if only a resolver can tell, call by call
 * @param key null for an evict of all entries
 * @param contexts makes Spring's view of one call, which also resolves its caches
 */
record Operation(
        Kind kind,
        CacheOperation spring,
        boolean early,
        @Nullable List<Target> targets,
        @Nullable Expression key,
        @Nullable Expression condition,
        @Nullable Expression unless,
        BiFunction<Object, @Nullable Object[], Context> contexts) {

    enum Kind {
        CACHEABLE,
        PUT,
        EVICT,
        EVICT_TAGS,
        /** It only gives a value. */
        EXPRESSION
    }

    boolean writes() {
        return kind != Kind.CACHEABLE;
    }

    boolean evicts() {
        return kind == Kind.EVICT || kind == Kind.EVICT_TAGS;
    }

    boolean keyNeedsResult() {
        return key != null && key.needsResult();
    }
}
