package dev.lru.audit;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.support.NoOpCache;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.util.StringUtils;

/** Finds the manager and the caches that an annotation will use, as Spring's interceptor will. */
final class CacheLookup {

    private static final Log LOG = LogFactory.getLog(CacheLookup.class);

    /** Managers in these packages hold no cache of ours. Asking them could create a cache or call a server. */
    private static final List<String> OTHER_PROVIDERS = List.of(
            "org.springframework.cache.caffeine.",
            "org.springframework.cache.concurrent.",
            "org.springframework.cache.jcache.",
            "org.springframework.data.",
            "com.hazelcast.",
            "org.cache2k.",
            "org.infinispan.",
            "org.redisson.");

    /** @param lru present if the cache is ours */
    record Found(String name, Owner owner, @Nullable Lru<?, ?> lru) {}

    private final ConfigurableListableBeanFactory beanFactory;
    private final @Nullable CacheManager defaultManager;
    private final IdentityHashMap<CacheManager, Map<String, Found>> known = new IdentityHashMap<>();

    CacheLookup(ConfigurableListableBeanFactory beanFactory, CacheAspectSupport aspect) {
        this.beanFactory = beanFactory;
        CacheResolver resolver = aspect.getCacheResolver();
        if (resolver == null) {
            defaultManager = beanFactory.getBeanProvider(CacheManager.class).getIfUnique();
        } else {
            defaultManager = resolver.getClass() == SimpleCacheResolver.class
                    ? ((SimpleCacheResolver) resolver).getCacheManager()
                    : null;
        }
    }

    /** Null when the application's own resolver chooses the caches. */
    @Nullable
    CacheManager defaultManager() {
        return defaultManager;
    }

    /** Null when a resolver chooses the caches, or the manager cannot be had yet. */
    @Nullable
    CacheManager managerOf(CacheOperation operation) {
        if (StringUtils.hasText(operation.getCacheResolver())) {
            return null;
        }
        if (!StringUtils.hasText(operation.getCacheManager())) {
            return defaultManager;
        }
        try {
            return BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                    beanFactory, CacheManager.class, operation.getCacheManager());
        } catch (RuntimeException e) {
            LOG.debug("Cannot get the cache manager " + operation.getCacheManager(), e);
            return null;
        }
    }

    List<Found> cachesOf(CachedMethod cached) {
        List<Found> caches = new ArrayList<>();
        for (CacheOperation operation : cached.operations()) {
            for (String name : operation.getCacheNames()) {
                caches.add(find(operation, name));
            }
        }
        return caches;
    }

    @Nullable
    String firstCacheOf(CachedMethod cached, Owner owner) {
        for (Found cache : cachesOf(cached)) {
            if (cache.owner() == owner) {
                return cache.name();
            }
        }
        return null;
    }

    Found find(CacheOperation operation, String name) {
        return find(managerOf(operation), name);
    }

    /** Asks the manager, which makes a manager of ours create the cache, unless its names are fixed. */
    Found find(@Nullable CacheManager manager, String name) {
        Owner owner = ownerOf(manager);
        if (manager == null || owner == Owner.OTHER || owner == Owner.NONE) {
            return new Found(name, owner, null);
        }
        return known.computeIfAbsent(manager, first -> new HashMap<>())
                .computeIfAbsent(name, unknown -> ask(manager, name));
    }

    /** What the manager's class alone tells. A manager that wraps others is unknown. */
    static Owner ownerOf(@Nullable CacheManager manager) {
        if (manager instanceof LruCacheManager) {
            return Owner.OURS;
        }
        if (manager instanceof NoOpCacheManager) {
            return Owner.NONE;
        }
        for (Class<?> type = manager == null ? null : manager.getClass(); type != null; type = type.getSuperclass()) {
            if (OTHER_PROVIDERS.stream().anyMatch(type.getName()::startsWith)) {
                return Owner.OTHER;
            }
        }
        return Owner.UNKNOWN;
    }

    private static Found ask(CacheManager manager, String name) {
        try {
            Cache cache = manager.getCache(name);
            Object store = cache == null ? null : cache.getNativeCache();
            if (store instanceof Lru<?, ?> lru) {
                return new Found(name, Owner.OURS, lru);
            }
            return new Found(
                    name, cache == null ? Owner.MISSING : store instanceof NoOpCache ? Owner.NONE : Owner.OTHER, null);
        } catch (RuntimeException e) {
            // Such as a manager that needs a request's tenant. If it always fails, the first call will say so.
            LOG.debug("Cannot get the cache " + name, e);
            return new Found(name, Owner.UNKNOWN, null);
        }
    }
}
