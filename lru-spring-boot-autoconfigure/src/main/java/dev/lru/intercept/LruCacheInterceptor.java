package dev.lru.intercept;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.cache.internal.CacheInternals;
import dev.lru.core.load.Classes;
import dev.lru.core.load.StackRoom;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.spring.ReactiveTransactions;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Takes the place of Spring's interceptor, at the same position among the advice. Each method gets a {@link Plan} on
 * its first call. This class holds the parts of Spring's interceptor that plans need and only a subclass can reach.
 */
@SuppressWarnings("serial")
public final class LruCacheInterceptor extends CacheInterceptor {

    /** The operations of the call that Spring is about to take over, whose caches are resolved already. */
    private static final ThreadLocal<@Nullable Map<CacheOperation, Context>> RESOLVED = new ThreadLocal<>();

    final transient TraceLog trace = new TraceLog();
    final transient Supplier<List<Freshness>> managers;

    private final transient Plans plans = new Plans(this::plan);
    private final transient Set<Method> calledTooEarly = ConcurrentHashMap.newKeySet();
    private transient @Nullable BeanFactory beans;
    private volatile boolean ready;

    /** Takes over the stock interceptor's operation source, error handler, key generator and resolver. */
    public LruCacheInterceptor(CacheInterceptor stock, Supplier<List<Freshness>> managers) {
        this.managers = managers;
        configure(stock::getErrorHandler, stock::getKeyGenerator, stock::getCacheResolver, () -> null);
        setCacheOperationSource(stock.getCacheOperationSource());
    }

    @Override
    public void setBeanFactory(BeanFactory beans) {
        super.setBeanFactory(beans);
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        super.afterSingletonsInstantiated();
        Classes.initialize(
                Returns.class,
                Expression.class,
                Operation.class,
                SimpleKeyMatcher.class,
                FirstLook.class,
                ReadOnce.class,
                SingleWork.class,
                CacheWrites.class,
                ExposeInvocationInterceptor.class);
        if (Returns.REACTOR && CacheInternals.TRANSACTIONS) {
            Classes.initialize(ReactiveTransactions.class);
        }
        ready = true;
        if (!managers.get().isEmpty()) {
            calledTooEarly.forEach(method -> LogFactory.getLog(LruCacheInterceptor.class)
                    .warn(ClassUtils.getQualifiedMethodName(method)
                            + " was called while beans were still being made, as"
                            + " from @PostConstruct, and that call was not cached. To warm a cache, call it from an"
                            + " ApplicationRunner."));
        }
        calledTooEarly.clear();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object target = requireNonNull(invocation.getThis(), "Target must not be null");
        Plan plan = planOf(invocation.getMethod(), target);
        if (plan != null) {
            return plan.invoke(invocation, target);
        }
        // Caching it could keep what a later initialiser changes with no evict, which is safe on Spring.
        if (operationsOf(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target)).stream()
                .anyMatch(CacheableOperation.class::isInstance)) {
            calledTooEarly.add(invocation.getMethod());
        }
        return invocation.proceed();
    }

    /** Null until every singleton exists: like Spring, this caches nothing before then. */
    @Nullable
    Plan planOf(Method method, Object target) {
        Plan plan = plans.find(method, target);
        return plan == null && ready ? plans.make(method, target) : plan;
    }

    private Plan plan(Method method, Class<?> targetClass) {
        // Spring answers an overflow in its search for annotations with "none", and the plan would keep that.
        StackRoom.require();
        return new Planner(this, method, targetClass).plan();
    }

    List<CacheOperation> operationsOf(Method method, Class<?> targetClass) {
        CacheOperationSource source = getCacheOperationSource();
        Collection<CacheOperation> operations = source == null ? null : source.getCacheOperations(method, targetClass);
        return operations == null ? List.of() : List.copyOf(operations);
    }

    /** Leaves the call to Spring's own logic. */
    @Nullable
    Object invokeAsSpring(MethodInvocation invocation, Step[] steps) throws Throwable {
        IdentityHashMap<CacheOperation, Context> resolved = new IdentityHashMap<>(steps.length);
        for (Step step : steps) {
            resolved.put(step.operation.spring(), step.context());
        }
        RESOLVED.set(resolved);
        try {
            return super.invoke(invocation);
        } finally {
            RESOLVED.set(null);
        }
    }

    @Override
    protected CacheOperationContext getOperationContext(
            CacheOperation operation, Method method, Object[] args, Object target, Class<?> targetClass) {
        Map<CacheOperation, Context> resolved = RESOLVED.get();
        Context context = resolved == null ? null : resolved.remove(operation);
        return context != null ? context : super.getOperationContext(operation, method, args, target, targetClass);
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        return resolver instanceof FixedCaches fixed ? fixed.caches() : super.getCaches(context, resolver);
    }

    /** @param caches null to have them resolved for each call */
    BiFunction<Object, @Nullable Object[], Context> contextsOf(
            CacheOperation operation, Method method, Class<?> targetClass, @Nullable List<Cache> caches) {
        CacheOperationMetadata metadata = caches == null
                ? getCacheOperationMetadata(operation, method, targetClass)
                : new CacheOperationMetadata(
                        operation, method, targetClass, keyGeneratorOf(operation), new FixedCaches(caches));
        return (target, args) -> new Context(metadata, args, target);
    }

    KeyGenerator keyGeneratorOf(CacheOperation operation) {
        return StringUtils.hasText(operation.getKeyGenerator())
                ? getBean(operation.getKeyGenerator(), KeyGenerator.class)
                : getKeyGenerator();
    }

    <T> T bean(String name, Class<T> type) {
        return getBean(name, type);
    }

    /** The bean of that name if it is always the same object, and exists already. Otherwise null. */
    @Nullable
    Object singleton(String name) {
        return beans instanceof ConfigurableBeanFactory factory
                        && factory.containsSingleton(name)
                        && factory.isSingleton(name)
                ? factory.getBean(name)
                : null;
    }

    String resolvePlaceholders(String text) {
        return beans instanceof ConfigurableBeanFactory resolving
                ? requireNonNullElse(resolving.resolveEmbeddedValue(text), text)
                : text;
    }

    private record FixedCaches(List<Cache> caches) implements CacheResolver {
        @Override
        public Collection<? extends Cache> resolveCaches(CacheOperationInvocationContext<?> context) {
            return caches;
        }
    }

    /** Spring's view of one operation of one call, opened to this package. */
    final class Context extends CacheOperationContext {

        private Context(CacheOperationMetadata metadata, @Nullable Object[] args, Object target) {
            super(metadata, args, target);
        }

        @Override
        protected boolean isConditionPassing(@Nullable Object result) {
            return super.isConditionPassing(result);
        }

        @Override
        protected @Nullable Object generateKey(@Nullable Object result) {
            return super.generateKey(result);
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
