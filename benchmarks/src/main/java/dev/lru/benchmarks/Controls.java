package dev.lru.benchmarks;

import dev.lru.core.Lru;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.cache2k.operation.CacheControl;
import org.springframework.cache.Cache;

/**
 * What only a provider's own interface can do.
 *
 * @param size first removes what has expired
 */
record Controls(Function<Collection<Object>, Map<Object, Object>> getAll, IntConsumer resize, LongSupplier size) {

    @SuppressWarnings("unchecked") // Every provider's manager makes caches of objects.
    static Controls of(Provider provider, Cache cache) {
        return switch (provider) {
            case LRU, BARE, KEEP_RECENT -> {
                var lru = (Lru<Object, Object>) cache.getNativeCache();
                yield new Controls(keys -> lru.getAll(keys, Features::loadAll), lru::resize, lru::size);
            }
            case CAFFEINE -> {
                var caffeine = (com.github.benmanes.caffeine.cache.Cache<Object, Object>) cache.getNativeCache();
                yield new Controls(
                        keys -> caffeine.getAll(keys, Features::loadAll),
                        caffeine.policy().eviction().orElseThrow()::setMaximum,
                        () -> {
                            caffeine.cleanUp();
                            return caffeine.estimatedSize();
                        });
            }
            case CACHE2K -> {
                var cache2k = (org.cache2k.Cache<Object, Object>) cache.getNativeCache();
                yield new Controls(
                        cache2k::peekAll,
                        capacity -> CacheControl.of(cache2k)
                                .changeCapacity(capacity)
                                .join(),
                        cache2k.asMap()::size);
            }
        };
    }
}
