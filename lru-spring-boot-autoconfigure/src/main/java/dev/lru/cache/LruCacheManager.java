package dev.lru.cache;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.core.Lru;
import dev.lru.core.LruBuilder;
import dev.lru.freshness.Freshness;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.CacheManager;

/** Keeps one {@link LruCache} for each name, made on first use. It is open so that an aspect can proxy it. */
public class LruCacheManager implements CacheManager, AutoCloseable {

    /** The most caches that one manager makes. More than this means that names are being built from data. */
    public static final int MAX_CACHES = 10_000;

    static {
        CacheInternals.openManagers(LruCacheManager::freshness, manager -> manager.self == manager);
    }

    /** A test's spy is a copy, in which this still is the original. */
    private final LruCacheManager self = this;

    private final LruCacheCustomizer settings;
    private final Freshness freshness = CacheInternals.newFreshness();
    private final Map<String, LruCache> caches = new ConcurrentHashMap<>();

    /** Also the lock under which a cache is added. */
    private final List<Consumer<LruCache>> subscribers = new ArrayList<>();

    private volatile boolean namesAreFixed;
    private boolean closed;

    /** Makes caches of 10,000 entries. */
    public LruCacheManager() {
        this((name, builder) -> {});
    }

    public LruCacheManager(LruCacheCustomizer settings) {
        this.settings = requireNonNull(settings, "settings");
    }

    /** Makes these caches now, and no other later: {@link #getCache} returns null for an unknown name. */
    public void setCacheNames(Collection<String> names) {
        names.forEach(this::findOrCreate);
        namesAreFixed = true;
    }

    /**
     * Returns the cache, making it unless {@link #setCacheNames} has fixed the names.
     *
     * @throws IllegalStateException if there are already {@link #MAX_CACHES}
     */
    @Override
    public @Nullable LruCache getCache(String name) {
        return namesAreFixed ? findCache(name) : findOrCreate(name);
    }

    /** Returns the cache if it exists, and never makes one. */
    public @Nullable LruCache findCache(String name) {
        return caches.get(name);
    }

    /** The names of the caches made so far, sorted. */
    @Override
    public Collection<String> getCacheNames() {
        return caches.keySet().stream().sorted().toList();
    }

    /**
     * Evicts every entry that has the tag, in every cache, and keeps running loads that turn out to have it from being
     * stored. Inside a transaction it acts like an evict.
     */
    public void evictTag(String tag) {
        freshness.evictTag(requireNonNull(tag, "tag"));
    }

    /** Runs the action on every cache: on those that exist now, and on each later one before anybody can use it. */
    public void forEachCache(Consumer<LruCache> action) {
        synchronized (subscribers) {
            subscribers.add(action);
            List.copyOf(caches.values()).forEach(action);
        }
    }

    /** Stops the background work of every cache. They stay usable. */
    @Override
    public void close() {
        synchronized (subscribers) {
            closed = true;
        }
        caches.values().forEach(cache -> cache.getNativeCache().close());
    }

    /** Not private, so that a class proxy passes it on. */
    protected Freshness freshness() {
        return freshness;
    }

    private LruCache findOrCreate(String name) {
        LruCache cache = caches.get(name);
        return cache != null ? cache : create(name);
    }

    private LruCache create(String name) {
        // A customizer may look beans up or ask for another cache, so it runs outside the lock.
        LruBuilder<Object, Object> builder = Lru.builder();
        settings.customize(name, builder);
        synchronized (subscribers) {
            LruCache present = caches.get(name);
            if (present != null) {
                return present;
            }
            if (caches.size() >= MAX_CACHES) {
                throw new IllegalStateException("There are already " + MAX_CACHES + " caches, which is the limit."
                        + " Put what varies, such as a tenant, into the key rather than the cache name.");
            }
            LruCache cache = new LruCache(name, builder.build(), freshness);
            List.copyOf(subscribers).forEach(subscriber -> subscriber.accept(cache));
            if (closed) {
                cache.getNativeCache().close();
            }
            caches.put(name, cache);
            return cache;
        }
    }
}
