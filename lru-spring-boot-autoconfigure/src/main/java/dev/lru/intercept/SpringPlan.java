package dev.lru.intercept;

import static dev.lru.core.internal.Loads.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCache;
import dev.lru.cache.internal.Call;
import dev.lru.cache.internal.Handle;
import dev.lru.cache.internal.LateWrites;
import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.Futures;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

/** Leaves a call to Spring's own logic, and ends its {@link Call} however and whenever the result arrives. */
final class SpringPlan extends Plan {

    static final boolean REACTOR_PRESENT =
            ClassUtils.isPresent("reactor.core.publisher.Mono", SpringPlan.class.getClassLoader())
                    && !SpringProperties.getFlag(CacheAspectSupport.IGNORE_REACTIVESTREAMS_PROPERTY_NAME);

    private final LruCacheInterceptor interceptor;
    private final Method method;
    private final Class<?> targetClass;
    private final List<CacheOperation> operations;
    private final List<CacheOperation> lateWrites;
    private final Returns returns;
    private final @Nullable ReactiveCalls reactive;

    SpringPlan(LruCacheInterceptor interceptor, Method method, Class<?> targetClass, List<CacheOperation> operations) {
        this.interceptor = interceptor;
        this.method = method;
        this.targetClass = targetClass;
        this.operations = operations;
        lateWrites =
                operations.stream().filter(operation -> !isEarly(operation)).toList();
        returns = Returns.of(method);
        reactive = returns == Returns.REACTIVE ? new ReactiveCalls(this, method) : null;
    }

    Returns returns() {
        return returns;
    }

    CacheErrorHandler errorHandler() {
        return interceptor.getErrorHandler();
    }

    void put(Handle handle, LruCache cache, Object key, @Nullable Object value) {
        try {
            handle.put(key, value);
        } catch (RuntimeException failure) {
            errorHandler().handleCachePutError(failure, cache, key, value);
        }
    }

    /** Spring's evaluation of the method's only operation. */
    LruCacheInterceptor.Context evaluate(MethodInvocation invocation, Object target) {
        return interceptor.evaluate(operations.get(0), method, invocation.getArguments(), target, targetClass);
    }

    @Override
    @Nullable
    Object invoke(MethodInvocation invocation, Object target) throws Throwable {
        return invoke(invocation, target, reactive == null ? List.of() : pinNow(invocation, target));
    }

    /** @param pins one for each operation, or none */
    @Nullable
    Object invoke(MethodInvocation invocation, Object target, List<Pin> pins) throws Throwable {
        if (reactive != null
                && pins.stream().flatMap(pin -> pin.caches().stream()).anyMatch(LruCache.class::isInstance)) {
            return reactive.defer(invocation, target, pins, null);
        }
        Call call = new Call(Transactions.current(), returns == Returns.FUTURE);
        boolean pending = false;
        try {
            Object result = execute(call, pins, () -> proceed(call, invocation), invocation, target);
            if (result instanceof CompletableFuture<?> future && call.hasHandles()) {
                pending = true;
                return closeWhenDone(call, future);
            }
            return result;
        } catch (ThrowableWrapper wrapper) {
            return standIn(call, wrapper.getOriginal());
        } finally {
            if (!pending) {
                call.close();
            }
        }
    }

    /** A reactive call whose only operation is a {@code @Cacheable} with this cache and key. */
    Object deferLookup(MethodInvocation invocation, Object target, List<Pin> pins, ReactiveCalls.Lookup lookup) {
        return requireNonNull(reactive).defer(invocation, target, pins, lookup);
    }

    @Nullable
    Object execute(
            Call call, List<Pin> pins, CacheOperationInvoker invoker, MethodInvocation invocation, Object target) {
        expectWrites(call, invocation, target);
        return interceptor.executeWithSpring(
                new SpringCall(call, pins), invoker, target, method, invocation.getArguments());
    }

    /** A key or resolver may read the calling thread's state, so what needs no result is evaluated before deferring. */
    private List<Pin> pinNow(MethodInvocation invocation, Object target) {
        List<Pin> pins = new ArrayList<>();
        for (CacheOperation operation : operations) {
            LruCacheInterceptor.Context context =
                    interceptor.evaluate(operation, method, invocation.getArguments(), target, targetClass);
            Boolean passing = isEarly(operation) ? context.isConditionPassing(null) : null;
            boolean keyed = Boolean.TRUE.equals(passing) && !isCacheWide(operation);
            pins.add(new Pin(context.getCaches(), passing, keyed ? context.generateKey(null) : null));
        }
        return pins;
    }

    private static boolean isEarly(CacheOperation operation) {
        return operation instanceof CacheableOperation
                || (operation instanceof CacheEvictOperation evict && evict.isBeforeInvocation());
    }

    private static boolean isCacheWide(CacheOperation operation) {
        return operation instanceof CacheEvictOperation evict && evict.isCacheWide();
    }

    /** Lets the call find the keys of its puts and evicts without a result. */
    void expectWrites(Call call, MethodInvocation invocation, Object target) {
        if (!lateWrites.isEmpty()) {
            call.expect(writes -> lateWrites.forEach(operation -> foresee(operation, invocation, target, writes)));
        }
    }

    private void foresee(CacheOperation operation, MethodInvocation invocation, Object target, LateWrites writes) {
        try {
            LruCacheInterceptor.Context context =
                    interceptor.evaluate(operation, method, invocation.getArguments(), target, targetClass);
            if (!needsResult(operation.getCondition()) && !context.isConditionPassing(null)) {
                return;
            }
            Object key = isCacheWide(operation) || needsResult(operation.getKey()) ? null : context.generateKey(null);
            for (Cache cache : context.getCaches()) {
                if (!(cache instanceof LruCache ours)) {
                    continue;
                }
                if (key != null) {
                    writes.key(ours, key);
                } else if (isCacheWide(operation)) {
                    writes.everyKey(ours);
                } else {
                    writes.unknownKey(ours);
                }
            }
        } catch (RuntimeException failure) {
            // It must not replace the method's own outcome. If the method returns, the write itself reports it.
            LogFactory.getLog(SpringPlan.class).debug("Could not evict ahead of " + method, failure);
        }
    }

    private static boolean needsResult(String expression) {
        return expression.contains("#result");
    }

    private static @Nullable Object proceed(Call call, MethodInvocation invocation) {
        try {
            return call.invoke(invocation::proceed);
        } catch (Throwable failure) {
            throw new ThrowableWrapper(failure);
        }
    }

    /** Returns the old value in the method's own shape, or else throws the failure. */
    @Nullable
    Object standIn(Call call, Throwable failure) throws Throwable {
        Object old = call.standIn(failure);
        if (old == ABSENT) {
            throw failure;
        }
        return shape(old);
    }

    /** A cached value as the method returns it. */
    @Nullable
    Object shape(@Nullable Object value) {
        if (returns == Returns.OPTIONAL) {
            return value instanceof Optional ? value : Optional.ofNullable(value);
        }
        return returns == Returns.FUTURE ? CompletableFuture.completedFuture(value) : value;
    }

    /** The call ends before its caller hears the outcome. If the caller stops waiting, its writes still happen. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static Object closeWhenDone(Call call, CompletableFuture<?> source) {
        if (source.isDone() && !source.isCompletedExceptionally()) {
            call.close();
            return source;
        }
        CompletableFuture<Object> future = source.newIncompleteFuture();
        source.whenComplete((value, failure) -> {
            Object outcome;
            try (call) {
                if (failure != null) {
                    call.failed();
                }
                outcome = failure == null ? value : call.standIn(failure);
            } catch (Throwable closing) {
                future.completeExceptionally(closing);
                return;
            }
            Futures.complete(future, outcome, outcome == ABSENT ? failure : null);
        });
        Futures.whenDone(future, call::stopWaiting);
        return future;
    }
}
