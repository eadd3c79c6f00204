package dev.lru.cache.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.freshness.CacheView;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.TransactionSource;
import dev.lru.freshness.spring.SpringTransactions;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.util.ClassUtils;

/** Lets the starter's other packages reach what is behind a cache or a manager, which applications have no use for. */
public final class CacheInternals {

    public static final boolean TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            CacheInternals.class.getClassLoader());

    private static @Nullable Function<LruCacheManager, Freshness> managers;
    private static Predicate<LruCacheManager> originalManagers = manager -> false;
    private static Predicate<LruCache> originalCaches = cache -> false;

    private CacheInternals() {}

    /** What is behind a cache of ours, or behind a decorator of one. Null for another provider's. */
    public static @Nullable CacheView behind(Cache cache) {
        return cache.getNativeCache() instanceof Lru<?, ?> lru ? CacheView.of(lru) : null;
    }

    public static Freshness of(LruCacheManager manager) {
        return requireNonNull(managers).apply(manager);
    }

    /** Called by the manager's class, before there is any manager to ask about. */
    public static void openManagers(
            Function<LruCacheManager, Freshness> access, Predicate<LruCacheManager> isOriginal) {
        managers = access;
        originalManagers = isOriginal;
    }

    public static void openCaches(Predicate<LruCache> isOriginal) {
        originalCaches = isOriginal;
    }

    /** Whether it is our own manager, and no subclass, proxy, mock or spy. Only then may its methods be bypassed. */
    public static boolean isOriginal(CacheManager manager) {
        return manager.getClass() == LruCacheManager.class && originalManagers.test((LruCacheManager) manager);
    }

    public static boolean isOriginal(Cache cache) {
        return cache instanceof LruCache ours && originalCaches.test(ours);
    }

    public static Freshness newFreshness() {
        return new Freshness(TRANSACTIONS ? Spring.transactions() : TransactionSource.NONE);
    }

    /** A class of its own, so that nothing links to spring-tx until it is known to be present. */
    private static final class Spring {
        static TransactionSource transactions() {
            return new SpringTransactions();
        }
    }
}
