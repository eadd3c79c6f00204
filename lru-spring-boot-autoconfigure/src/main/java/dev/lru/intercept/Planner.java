package dev.lru.intercept;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.intercept.Operation.Kind;
import dev.lru.intercept.expression.CallFunction;
import dev.lru.intercept.expression.CallFunctions;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.Cache;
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
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.StringUtils;

/** Reads a method's annotations into its {@link Plan}. */
final class Planner {

    private final LruCacheInterceptor interceptor;
    private final Method method;
    private final Class<?> targetClass;

    /** The method with any bridge resolved, and its most specific implementation, which names the parameters. */
    private final Method declared;

    private final Method implemented;

    Planner(LruCacheInterceptor interceptor, Method method, Class<?> targetClass) {
        this.interceptor = interceptor;
        this.method = method;
        this.targetClass = targetClass;
        declared = BridgeMethodResolver.findBridgedMethod(method);
        implemented = Proxy.isProxyClass(targetClass) ? declared : AopUtils.getMostSpecificMethod(method, targetClass);
    }

    Plan plan() {
        List<Operation> operations = new ArrayList<>();
        for (CacheOperation operation : interceptor.operationsOf(method, targetClass)) {
            if (operation instanceof EvictTagsOperation evict) {
                for (String tag : evict.annotation.value()) {
                    operations.add(expression(
                            Kind.EVICT_TAGS,
                            tag,
                            evict.getCondition(),
                            evict.annotation.beforeInvocation(),
                            List.of()));
                }
            } else {
                operations.add(operation(operation));
            }
        }
        List<Target> targets = operations.isEmpty() ? null : operations.get(0).targets();
        BulkShape bulk = operations.isEmpty() ? null : BulkShape.of(annotated(), targetClass, operations);
        return new Plan(
                interceptor, declared, operations, valueAnnotations(requireNonNullElse(targets, List.of())), bulk);
    }

    private Operation operation(CacheOperation operation) {
        Kind kind = Kind.EXPRESSION;
        String unless = "";
        boolean early = false;
        boolean keyed = true;
        if (operation instanceof CacheableOperation cacheable) {
            kind = Kind.CACHEABLE;
            unless = cacheable.getUnless();
            early = true;
        } else if (operation instanceof CachePutOperation put) {
            kind = Kind.PUT;
            unless = put.getUnless();
        } else if (operation instanceof CacheEvictOperation evict) {
            kind = Kind.EVICT;
            early = evict.isBeforeInvocation();
            keyed = !evict.isCacheWide();
        }
        List<Target> targets = fixedTargets(operation);
        Expression key = compile(operation.getKey(), !early);
        return new Operation(
                kind,
                operation,
                early,
                targets,
                !keyed ? null : key != null ? key : new Expression(generatedKey(operation), false),
                compile(operation.getCondition(), !early),
                compile(unless, true),
                interceptor.contextsOf(operation, method, targetClass, cachesOf(targets)));
    }

    /** Spring evaluates it as the key of an operation that exists for no other purpose. */
    private Operation expression(Kind kind, String expression, String condition, boolean early, List<Target> visible) {
        CachePutOperation.Builder builder = new CachePutOperation.Builder();
        builder.setName(implemented.toString());
        builder.setKey(expression);
        builder.setCondition(condition);
        CacheOperation operation = builder.build();
        return new Operation(
                kind,
                operation,
                early,
                List.of(),
                requireNonNull(compile(expression, !early), () -> "An empty expression on " + implemented),
                compile(condition, !early),
                null,
                interceptor.contextsOf(operation, method, targetClass, cachesOf(visible)));
    }

    private ValueAnnotations valueAnnotations(List<Target> visible) {
        CacheTags tags = find(CacheTags.class);
        CacheLifetime lifetime = find(CacheLifetime.class);
        String text = lifetime == null ? null : interceptor.resolvePlaceholders(lifetime.value());
        Duration fixed = text == null ? null : FixedLifetime.parse(text);
        return new ValueAnnotations(
                Stream.of(tags == null ? new String[0] : tags.value())
                        .map(tag -> expression(Kind.EXPRESSION, tag, "", false, visible))
                        .toList(),
                fixed,
                text == null || fixed != null ? null : expression(Kind.EXPRESSION, text, "", false, visible));
    }

    /** Where Spring looks too. A Spring Data repository's implementation does not inherit from its interface. */
    private List<Method> annotated() {
        return List.of(implemented, declared);
    }

    private <A extends Annotation> @Nullable A find(Class<A> type) {
        return annotated().stream()
                .flatMap(each -> Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(each, type)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable List<Cache> cachesOf(@Nullable List<Target> targets) {
        return targets == null ? null : targets.stream().map(Target::cache).toList();
    }

    /** The operation's caches, if they are ours and the same on every call. An aspect or a spy on the manager may choose others. */
    private @Nullable List<Target> fixedTargets(CacheOperation operation) {
        CacheManager manager;
        if (StringUtils.hasText(operation.getCacheResolver())) {
            manager = managerOf(interceptor.bean(operation.getCacheResolver(), CacheResolver.class));
        } else if (StringUtils.hasText(operation.getCacheManager())) {
            manager = interceptor.bean(operation.getCacheManager(), CacheManager.class);
        } else {
            manager = managerOf(interceptor.getCacheResolver());
        }
        if (manager == null || !CacheInternals.isOriginal(manager)) {
            return null;
        }
        List<@Nullable Cache> caches = new ArrayList<>();
        operation.getCacheNames().forEach(name -> caches.add(manager.getCache(name)));
        // Spring's resolver says what is wrong with no name, or an unknown one.
        return caches.isEmpty() || caches.contains(null)
                ? null
                : caches.stream().map(cache -> Target.of(cache, operation)).toList();
    }

    private static @Nullable CacheManager managerOf(@Nullable CacheResolver resolver) {
        return resolver != null && resolver.getClass() == SimpleCacheResolver.class
                ? ((SimpleCacheResolver) resolver).getCacheManager()
                : null;
    }

    private @Nullable CallFunction generatedKey(CacheOperation operation) {
        KeyGenerator generator = interceptor.keyGeneratorOf(operation);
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

    private @Nullable Expression compile(@Nullable String expression, boolean withResult) {
        return expression != null && StringUtils.hasText(expression)
                ? new Expression(
                        CallFunctions.compile(
                                expression, declared, implemented, targetClass, withResult, interceptor::singleton),
                        withResult && Expression.mentions(expression, Set.of("#result")))
                : null;
    }
}
