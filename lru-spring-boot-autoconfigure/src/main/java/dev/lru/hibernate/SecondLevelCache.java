package dev.lru.hibernate;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.RegionCache;
import dev.lru.sql.EntityLabels;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.SessionFactory;
import org.hibernate.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The caches that one application gives its persistence units. */
public final class SecondLevelCache {

    /** Null unless {@code auto-evict} watches the SQL. */
    final @Nullable EntityLabels labels;

    private final LruCacheManager manager;

    private final Map<String, SessionFactory> users = new ConcurrentHashMap<>();

    public SecondLevelCache(LruCacheManager manager, @Nullable EntityLabels labels) {
        this.manager = manager;
        this.labels = labels;
    }

    Freshness freshness() {
        return CacheInternals.of(manager);
    }

    /** Two units may have the same entities and queries over different databases, so they never share a cache. */
    RegionCache cacheOf(String name, SessionFactory user) {
        if (users.merge(name, user, (former, next) -> former.isClosed() ? next : former) != user) {
            throw new CacheException("Two persistence units have a cache region named '" + name + "', and would read"
                    + " each other's rows. Give each unit its own hibernate.cache.region_prefix.");
        }
        if (manager.getCache(name) == null) {
            // The names are fixed for the sake of annotations. This call adds to them.
            manager.setCacheNames(List.of(name));
        }
        LruCache cache = requireNonNull(manager.getCache(name));
        return new RegionCache(requireNonNull(CacheInternals.behind(cache)));
    }
}
