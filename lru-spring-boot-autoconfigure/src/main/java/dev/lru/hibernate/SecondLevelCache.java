package dev.lru.hibernate;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.Peers;
import dev.lru.freshness.RegionCache;
import dev.lru.freshness.Replica;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.hibernate.SessionFactory;
import org.hibernate.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The caches that one application gives its persistence units. */
public final class SecondLevelCache {

    /**
     * The way to the other instances, for what is kept outside the manager.
     *
     * @param replicas registers a listener for the other instances' writes
     */
    public record Link(Peers peers, Consumer<Replica> replicas) {}

    private final LruCacheManager manager;
    private final @Nullable Link link;
    private final Map<String, SessionFactory> users = new ConcurrentHashMap<>();

    public SecondLevelCache(LruCacheManager manager, @Nullable Link link) {
        this.manager = manager;
        this.link = link;
    }

    @Nullable
    Link link() {
        return link;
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
