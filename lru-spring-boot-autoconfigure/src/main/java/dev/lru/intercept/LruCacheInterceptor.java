package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;

/**
 * Takes the place of Spring's interceptor, at the same position among the advice. Each method gets a {@link Plan} on
 * its first call. This class holds the parts of Spring's interceptor that plans need and only a subclass can reach.
 */
@SuppressWarnings("serial")
public final class LruCacheInterceptor extends CacheInterceptor {

    /** Tells the hooks below which call Spring is preparing. */
    private static final ThreadLocal<@Nullable SpringCall> PREPARING = new ThreadLocal<>();

    private final transient Plans plans = new Plans(this::plan);
    private volatile boolean ready;

    /** Takes over the stock interceptor's operation source, error handler, key generator and resolver. */
    public LruCacheInterceptor(CacheInterceptor stock) {
        configure(stock::getErrorHandler, stock::getKeyGenerator, stock::getCacheResolver, () -> null);
        setCacheOperationSource(stock.getCacheOperationSource());
    }

    @Override
    public void afterSingletonsInstantiated() {
        super.afterSingletonsInstantiated();
        ready = true;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object target = requireNonNull(invocation.getThis(), "Target must not be null");
        Plan plan = planOf(invocation.getMethod(), target);
        return plan == null ? invocation.proceed() : plan.invoke(invocation, target);
    }

    /** Null until every singleton exists: like Spring, this caches nothing before then. */
    @Nullable
    Plan planOf(Method method, Object target) {
        Plan plan = plans.find(method, target);
        return plan == null && ready ? plans.make(method, target) : plan;
    }

    private Plan plan(Method method, Class<?> targetClass) {
        CacheOperationSource source = getCacheOperationSource();
        Collection<CacheOperation> operations = source == null ? null : source.getCacheOperations(method, targetClass);
        return new Planner(this, method, targetClass, operations == null ? List.of() : List.copyOf(operations)).plan();
    }

    /** Runs the call through Spring, with its own handles in place of our caches. */
    @Nullable
    Object executeWithSpring(
            SpringCall call, CacheOperationInvoker invoker, Object target, Method method, Object[] args) {
        SpringCall outer = PREPARING.get();
        PREPARING.set(call);
        try {
            return execute(invoker, target, method, args);
        } finally {
            PREPARING.set(outer);
        }
    }

    @Override
    protected CacheOperationContext getOperationContext(
            CacheOperation operation, Method method, Object[] args, Object target, Class<?> targetClass) {
        SpringCall call = PREPARING.get();
        Pin pin = call == null ? null : call.nextPin();
        return new Context(getCacheOperationMetadata(operation, method, targetClass), args, target, pin);
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        SpringCall call = PREPARING.get();
        if (call == null) {
            return super.getCaches(context, resolver);
        }
        Pin pin = call.pin();
        return call.handles(context.getOperation(), pin != null ? pin.caches() : super.getCaches(context, resolver));
    }

    /** One operation's expressions and caches as Spring evaluates them, outside any run of Spring's logic. */
    Context evaluate(CacheOperation operation, Method method, Object[] args, Object target, Class<?> targetClass) {
        SpringCall outer = PREPARING.get();
        PREPARING.set(null);
        try {
            return new Context(getCacheOperationMetadata(operation, method, targetClass), args, target, null);
        } finally {
            PREPARING.set(outer);
        }
    }

    <T> T bean(String name, Class<T> type) {
        return getBean(name, type);
    }

    /** Spring's context for one operation of one call, which can be told what has been evaluated already. */
    final class Context extends CacheOperationContext {

        private final @Nullable Pin pin;

        private Context(CacheOperationMetadata metadata, Object[] args, Object target, @Nullable Pin pin) {
            super(metadata, args, target);
            this.pin = pin;
        }

        @Override
        protected boolean isConditionPassing(@Nullable Object result) {
            Boolean passing = pin == null ? null : pin.passing();
            return passing != null ? passing : super.isConditionPassing(result);
        }

        @Override
        protected @Nullable Object generateKey(@Nullable Object result) {
            return pin != null && pin.key() != null ? pin.key() : super.generateKey(result);
        }

        @Override
        protected @Nullable Object getGeneratedKey() {
            return pin != null && pin.key() != null ? pin.key() : super.getGeneratedKey();
        }

        @Override
        protected boolean canPutToCache(@Nullable Object value) {
            return super.canPutToCache(value);
        }

        @Override
        protected Collection<? extends Cache> getCaches() {
            return super.getCaches();
        }
    }
}
