package dev.lru.intercept;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.intercept.expression.CallFunction;
import dev.lru.intercept.expression.CallFunctions;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.StringUtils;

/**
 * Chooses a method's plan. It gets a shortcut if it has one operation on one of our caches, and that operation's key
 * and condition can be computed without Spring's evaluation context.
 */
final class Planner {

    private final LruCacheInterceptor interceptor;
    private final Method method;
    private final Class<?> targetClass;
    private final List<CacheOperation> operations;
    private final SpringPlan spring;

    Planner(LruCacheInterceptor interceptor, Method method, Class<?> targetClass, List<CacheOperation> operations) {
        this.interceptor = interceptor;
        this.method = method;
        this.targetClass = targetClass;
        this.operations = operations;
        spring = new SpringPlan(interceptor, method, targetClass, operations);
    }

    Plan plan() {
        CacheOperation operation = operations.size() == 1 ? operations.get(0) : null;
        LruCache cache = operation == null ? null : fixedCache(operation);
        Plan shortcut = operation == null || cache == null ? null : shortcut(operation, cache);
        return shortcut != null ? shortcut : spring;
    }

    private @Nullable Plan shortcut(CacheOperation operation, LruCache cache) {
        if (operation instanceof CacheableOperation cacheable) {
            Expressions expressions = expressions(operation, cacheable.getUnless(), false);
            // Spring rejects sync with unless, in its own words.
            boolean rejected = cacheable.isSync() && StringUtils.hasText(cacheable.getUnless());
            return expressions == null || rejected
                    ? null
                    : new CacheablePlan(spring, cache, expressions, cacheable.isSync());
        }
        if (spring.returns() != Returns.VALUE && spring.returns() != Returns.OPTIONAL) {
            return null;
        }
        Expressions expressions = null;
        if (operation instanceof CachePutOperation put) {
            expressions = expressions(operation, put.getUnless(), true);
        } else if (operation instanceof CacheEvictOperation evict && !evict.isBeforeInvocation()) {
            expressions = evict.isCacheWide() ? null : expressions(operation, null, true);
        }
        return expressions == null ? null : new WritePlan(spring, cache, expressions, operation);
    }

    /** The operation's cache, if it is ours and the same on every call. */
    private @Nullable LruCache fixedCache(CacheOperation operation) {
        if (operation.getCacheNames().size() != 1) {
            return null;
        }
        CacheManager manager;
        if (StringUtils.hasText(operation.getCacheResolver())) {
            manager = managerOf(interceptor.bean(operation.getCacheResolver(), CacheResolver.class));
        } else if (StringUtils.hasText(operation.getCacheManager())) {
            manager = interceptor.bean(operation.getCacheManager(), CacheManager.class);
        } else {
            manager = managerOf(interceptor.getCacheResolver());
        }
        return manager instanceof LruCacheManager ours
                ? ours.getCache(operation.getCacheNames().iterator().next())
                : null;
    }

    private static @Nullable CacheManager managerOf(@Nullable CacheResolver resolver) {
        return resolver != null && resolver.getClass() == SimpleCacheResolver.class
                ? ((SimpleCacheResolver) resolver).getCacheManager()
                : null;
    }

    private @Nullable Expressions expressions(CacheOperation operation, @Nullable String unless, boolean withResult) {
        CallFunction key = StringUtils.hasText(operation.getKey())
                ? compile(operation.getKey(), withResult)
                : generatedKey(operation);
        boolean conditional = StringUtils.hasText(operation.getCondition());
        CallFunction condition = conditional ? compile(operation.getCondition(), withResult) : null;
        if (key == null || (conditional && condition == null)) {
            return null;
        }
        boolean vetoes = unless != null && StringUtils.hasText(unless);
        return new Expressions(key, condition, vetoes, unless != null && vetoes ? compile(unless, true) : null);
    }

    private @Nullable CallFunction generatedKey(CacheOperation operation) {
        KeyGenerator generator = StringUtils.hasText(operation.getKeyGenerator())
                ? interceptor.bean(operation.getKeyGenerator(), KeyGenerator.class)
                : interceptor.getKeyGenerator();
        Method declared = BridgeMethodResolver.findBridgedMethod(method);
        if (generator.getClass() == SimpleKeyGenerator.class) {
            return CallFunctions.defaultKey(declared);
        }
        // Spring spreads varargs before it calls a generator.
        return declared.isVarArgs()
                ? null
                : new CallFunction() {
                    @Override
                    public Object apply(Object target, @Nullable Object[] args, @Nullable Object result) {
                        return generator.generate(target, declared, args);
                    }
                };
    }

    private @Nullable CallFunction compile(String expression, boolean withResult) {
        Method declared = BridgeMethodResolver.findBridgedMethod(method);
        Method implemented =
                Proxy.isProxyClass(targetClass) ? declared : AopUtils.getMostSpecificMethod(method, targetClass);
        return CallFunctions.compile(expression, declared, implemented, targetClass, withResult);
    }
}
