package dev.lru.cache.internal;

import dev.lru.cache.LruCacheManager;

/**
 * Something that every cache manager gets, such as diagnostics or the Redis link. Each bean of this type is applied
 * once to each manager, in {@code @Order}, before anybody can use the manager.
 *
 * <p>A manager may be made while post-processors are still being registered. So declare the bean in a static method,
 * with the infrastructure role, and let it fetch the application's beans only when it needs them.
 */
public interface ManagerAttachment {

    /** Called with the manager itself, never with a proxy of it. */
    void attach(LruCacheManager manager);
}
