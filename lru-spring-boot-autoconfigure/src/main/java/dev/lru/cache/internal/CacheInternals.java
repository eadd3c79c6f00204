package dev.lru.cache.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCacheManager;
import dev.lru.core.Lru;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.GuardedCache;
import dev.lru.freshness.TransactionSource;
import dev.lru.freshness.spring.SpringTransactions;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.ClassUtils;

/** Lets the starter's other packages reach what is behind a cache or a manager, which applications have no use for. */
public final class CacheInternals {

    public static final boolean TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            CacheInternals.class.getClassLoader());

    private static @Nullable Function<LruCacheManager, Freshness> managers;

    private CacheInternals() {}

    /** What is behind a cache of ours, or behind a decorator of one. Null for another provider's. */
    public static @Nullable GuardedCache behind(Cache cache) {
        return cache.getNativeCache() instanceof Lru<?, ?> lru ? GuardedCache.of(lru) : null;
    }

    public static Freshness of(LruCacheManager manager) {
        return requireNonNull(managers).apply(manager);
    }

    /** Called by the manager's class, before there is any manager to ask about. */
    public static void open(Function<LruCacheManager, Freshness> access) {
        managers = access;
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
