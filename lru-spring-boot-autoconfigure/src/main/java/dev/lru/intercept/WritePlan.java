package dev.lru.intercept;

import dev.lru.cache.LruCache;
import dev.lru.cache.internal.Call;
import dev.lru.cache.internal.Handle;
import dev.lru.cache.transaction.Transactions;
import dev.lru.intercept.expression.CallFunction;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.util.ObjectUtils;

/** The shortcut for a method whose only operation is a {@code @CachePut}, or a {@code @CacheEvict} of one key. */
final class WritePlan extends Plan {

    private final SpringPlan spring;
    private final LruCache cache;
    private final Expressions expressions;
    private final Handle.Role role;

    WritePlan(SpringPlan spring, LruCache cache, Expressions expressions, CacheOperation operation) {
        this.spring = spring;
        this.cache = cache;
        this.expressions = expressions;
        role = SpringCall.roleOf(operation);
    }

    @Override
    @Nullable
    Object invoke(MethodInvocation invocation, Object target) throws Throwable {
        try (Call call = new Call(Transactions.current(), false)) {
            Handle handle = call.handle(cache, role);
            spring.expectWrites(call, invocation, target);
            Object result = call.invoke(invocation::proceed);
            // Spring shows a put the content of an Optional, and an evict the Optional itself.
            Object value = role == Handle.Role.PUT ? ObjectUtils.unwrapOptional(result) : result;
            if (passes(invocation, target, value) && !expressions.vetoes(spring, invocation, target, value)) {
                write(handle, key(invocation, target, value), value);
            }
            return result;
        }
    }

    private boolean passes(MethodInvocation invocation, Object target, @Nullable Object value) {
        CallFunction condition = expressions.condition();
        if (condition == null) {
            return true;
        }
        return condition.apply(target, invocation.getArguments(), value) instanceof Boolean passing
                ? passing
                : spring.evaluate(invocation, target).isConditionPassing(value);
    }

    private Object key(MethodInvocation invocation, Object target, @Nullable Object value) {
        Object key = expressions.key().apply(target, invocation.getArguments(), value);
        if (key != CallFunction.UNSURE && key != null) {
            return key;
        }
        LruCacheInterceptor.Context context = spring.evaluate(invocation, target);
        key = context.generateKey(value);
        if (key == null) {
            throw new IllegalArgumentException("Null key returned for cache operation [" + context.getOperation()
                    + "]. If you are using named parameters, ensure that the compiler uses the '-parameters' flag.");
        }
        return key;
    }

    private void write(Handle handle, Object key, @Nullable Object value) {
        if (role == Handle.Role.PUT) {
            spring.put(handle, cache, key, value);
            return;
        }
        try {
            handle.evict(key);
        } catch (RuntimeException failure) {
            spring.errorHandler().handleCacheEvictError(failure, cache, key);
        }
    }
}
