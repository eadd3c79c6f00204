package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.freshness.CacheView;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Delegation;
import dev.lru.verify.CacheChecks;
import java.lang.reflect.Method;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * One cache of an operation.
 *
 * @param ours what is behind it, or null if it is another provider's
 * @param direct whether it is ours with no decorator around it. Any other is reached through Spring's interface.
 * @param checks null unless its hits are checked
 */
record Target(
        Cache cache,
        @Nullable CacheView ours,
        boolean direct,
        @Nullable CacheChecks checks) {

    private static final String DEFERRING_DECORATOR =
            "org.springframework.cache.transaction.TransactionAwareCacheDecorator";

    static Target of(Cache cache, CacheOperation operation) {
        CacheView ours = CacheInternals.behind(cache);
        if (ours == null) {
            return new Target(cache, null, false, null);
        }
        ours.markAnnotated(operation instanceof CacheableOperation);
        // That decorator only puts writes off until the commit, by when nothing tells what they were. Ours wait by
        // themselves.
        if (cache.getClass().getName().equals(DEFERRING_DECORATOR)) {
            Method unwrap = ClassUtils.getMethod(cache.getClass(), "getTargetCache");
            return of((Cache) requireNonNull(ReflectionUtils.invokeMethod(unwrap, cache)), operation);
        }
        return new Target(cache, ours, CacheInternals.isOriginal(cache), CacheChecks.of(ours));
    }

    CacheView view() {
        return requireNonNull(ours);
    }

    /** Gets through the decorators, with the function in place of our cache. Returns the value or {@code ABSENT}. */
    @Nullable
    Object get(Object key, Function<Object, @Nullable Object> answer) {
        Cache.@Nullable ValueWrapper[] found = {null};
        Caller.current().delegating(new Delegation.Get(view(), answer), () -> found[0] = cache.get(key));
        Cache.ValueWrapper wrapper = found[0];
        return wrapper == null ? ABSENT : wrapper.get();
    }

    /** Puts, and has the action carry that out on our cache, with the key and value that the decorators pass on. */
    void put(Object key, @Nullable Object value, Delegation.Put action) {
        if (direct) {
            action.put(view(), key, value);
        } else {
            Caller.current().delegating(action, () -> cache.put(key, value));
        }
    }

    /** Like {@link #put}. No key stands for all. */
    void evict(@Nullable Object key, boolean immediate, Delegation.Evict action) {
        if (direct) {
            action.evict(view(), key);
            return;
        }
        Caller.current().delegating(action, () -> {
            if (key == null && immediate) {
                cache.invalidate();
            } else if (key == null) {
                cache.clear();
            } else if (immediate) {
                cache.evictIfPresent(key);
            } else {
                cache.evict(key);
            }
        });
    }
}
