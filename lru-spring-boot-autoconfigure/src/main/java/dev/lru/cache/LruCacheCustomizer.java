package dev.lru.cache;

import dev.lru.core.LruBuilder;

/** Adjusts each cache before it is built. As a bean, it runs after the {@code lru.*} settings have been applied. */
@FunctionalInterface
public interface LruCacheCustomizer {

    /** Called once for each cache, on the thread that first asks for it. */
    void customize(String cacheName, LruBuilder<Object, Object> builder);
}
