package dev.lru.benchmarks;

import dev.lru.core.Lru;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.springframework.cache.Cache;

/** A cache's get and put, through Spring's interface or the provider's own. */
record Store(UnaryOperator<Object> getter, BiConsumer<Object, Object> putter) {

    static Store throughSpring(Cache cache) {
        return new Store(
                key -> {
                    Cache.ValueWrapper hit = cache.get(key);
                    return hit == null ? null : hit.get();
                },
                cache::put);
    }

    @SuppressWarnings("unchecked") // Every provider's manager makes caches of objects.
    static Store direct(Provider provider, Cache cache) {
        return switch (provider) {
            case LRU, BARE, KEEP_RECENT -> {
                var lru = (Lru<Object, Object>) cache.getNativeCache();
                yield new Store(lru::get, lru::put);
            }
            case CAFFEINE -> {
                var caffeine = (com.github.benmanes.caffeine.cache.Cache<Object, Object>) cache.getNativeCache();
                yield new Store(caffeine::getIfPresent, caffeine::put);
            }
            case CACHE2K -> {
                var cache2k = (org.cache2k.Cache<Object, Object>) cache.getNativeCache();
                yield new Store(cache2k::peek, cache2k::put);
            }
        };
    }

    Object get(Object key) {
        return getter.apply(key);
    }

    void put(Object key) {
        putter.accept(key, Catalogue.VALUE);
    }

    /** Returns whether the key was present. */
    boolean getOrPut(Object key) {
        if (get(key) != null) {
            return true;
        }
        put(key);
        return false;
    }
}
