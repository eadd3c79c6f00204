package dev.lru.cache;

import dev.lru.cache.internal.ViewCache;
import dev.lru.cache.transaction.DirectView;
import dev.lru.cache.transaction.Transactions;
import dev.lru.cache.transaction.View;
import dev.lru.core.Lru;
import dev.lru.core.internal.Engine;
import java.util.function.Predicate;

/**
 * Spring's {@code Cache} over an {@link Lru}. Null values are cached.
 *
 * <p>Inside a transaction, what is put or loaded is seen by that transaction alone until it commits, and {@code evict}
 * and {@code clear} reach other threads at the commit. {@code evictIfPresent} and {@code invalidate} act at once, and
 * again at the commit.
 */
public final class LruCache extends ViewCache {

    /** @param lru a cache made by {@link Lru#builder()} */
    public LruCache(String name, Lru<Object, Object> lru) {
        super(name, new DirectView(Engine.of(lru)));
    }

    /** Evicts every key that matches, and beats their running loads. Inside a transaction it acts like an evict. */
    public void evictIf(Predicate<Object> keys) {
        view().evictIf(keys);
    }

    @Override
    protected View view() {
        return direct().within(Transactions.current());
    }
}
