package dev.lru.audit;

import dev.lru.annotation.CacheLifetime;
import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EachKey;
import dev.lru.annotation.EvictTags;
import dev.lru.intercept.expression.CallFunctions;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/**
 * A bean's method with the cache annotations that apply to it.
 *
 * @param operations Spring's cacheable, put and evict operations
 * @param annotations the annotations of the method, and of the methods that it overrides
 * @param eachKeys the {@code @EachKey} annotations, by the position of their parameter
 */
record CachedMethod(
        ScannedBean bean,
        Method method,
        List<CacheOperation> operations,
        MergedAnnotations annotations,
        Map<Integer, EachKey> eachKeys) {

    static final List<Class<? extends Annotation>> SPRING_ANNOTATIONS =
            List.of(Cacheable.class, CachePut.class, CacheEvict.class, Caching.class);

    static final List<Class<? extends Annotation>> OWN_ANNOTATIONS =
            List.of(CacheTags.class, EvictTags.class, CacheLifetime.class, EachKey.class);

    /** A source may add operations of other kinds, whose meaning is unknown here. */
    private static final Set<Class<?>> KNOWN_OPERATIONS =
            Set.of(CacheableOperation.class, CachePutOperation.class, CacheEvictOperation.class);

    static CachedMethod of(ScannedBean bean, Method method, CacheOperationSource source) {
        Collection<CacheOperation> found = source.getCacheOperations(method, bean.type());
        List<CacheOperation> operations = new ArrayList<>(found == null ? List.of() : found);
        operations.removeIf(operation -> !KNOWN_OPERATIONS.contains(operation.getClass()));
        Map<Integer, EachKey> eachKeys = new TreeMap<>();
        for (MethodParameter parameter : new AnnotatedMethod(method).getMethodParameters()) {
            EachKey eachKey = parameter.getParameterAnnotation(EachKey.class);
            if (eachKey != null) {
                eachKeys.put(parameter.getParameterIndex(), eachKey);
            }
        }
        return new CachedMethod(
                bean, method, operations, MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY), eachKeys);
    }

    String place() {
        return bean.type().getName() + "." + signature(method);
    }

    static String signature(Executable method) {
        return Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", method.getName() + "(", ")"));
    }

    <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return annotations.get(type).synthesize(MergedAnnotation::isPresent);
    }

    /** The names of this library's annotations on the method. */
    List<String> ownAnnotations() {
        List<String> names = new ArrayList<>();
        for (Class<? extends Annotation> type : OWN_ANNOTATIONS) {
            if (type == EachKey.class ? isBulk() : annotations.isPresent(type)) {
                names.add("@" + type.getSimpleName());
            }
        }
        return names;
    }

    boolean evictsTags() {
        return annotations.isPresent(EvictTags.class);
    }

    boolean stores() {
        return operations.stream().anyMatch(CachedMethod::stores);
    }

    /** False also if every operation that stores is switched off. */
    boolean mayStore() {
        return operations.stream().anyMatch(operation -> stores(operation) && !isNever(operation.getCondition()));
    }

    /** A mock, for example, has the annotations of its class but no proxy. */
    boolean isKnownNotToCache() {
        return !operations.isEmpty() && bean.instance() != null && !AopUtils.isAopProxy(bean.instance());
    }

    boolean isBulk() {
        return !eachKeys.isEmpty();
    }

    /** Whether an annotation is on the method or an overridden method, instead of on the class. */
    boolean annotated() {
        return evictsTags() || SPRING_ANNOTATIONS.stream().anyMatch(annotations::isPresent);
    }

    /** A class's annotation also covers methods that nobody calls, and a subclass may override anything. */
    boolean isSurelyMeant() {
        return annotated() && bean.exact();
    }

    /** The method that carries Spring's annotation, which may be an overridden method. */
    Object origin() {
        return SPRING_ANNOTATIONS.stream()
                .map(type -> annotations.get(type).getSource())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(method);
    }

    /** Null for a class that was compiled without parameter names. */
    String @Nullable [] parameterNames() {
        return new DefaultParameterNameDiscoverer().getParameterNames(method);
    }

    ResolvableType declaredType(int position) {
        return ResolvableType.forMethodParameter(method, position, bean.type());
    }

    /** The types of the arguments that keys are made of: one element of a bulk parameter, and no Kotlin continuation. */
    List<ResolvableType> parameterTypes() {
        int count = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
        return IntStream.range(0, count)
                .mapToObj(i -> eachKeys.containsKey(i) ? Types.elementOf(declaredType(i)) : declaredType(i))
                .toList();
    }

    ResolvableType returnType() {
        return ResolvableType.forMethodReturnType(method, bean.type());
    }

    /** The type of what one entry holds. */
    ResolvableType valueType() {
        ResolvableType result = Types.contentOf(returnType());
        if (!isBulk()) {
            return result;
        }
        return Map.class.isAssignableFrom(result.toClass())
                ? Types.contentOf(result.asMap().getGeneric(1))
                : Types.elementOf(result);
    }

    /** The position of the parameter that each variable names. */
    Map<String, Integer> variables() {
        return CallFunctions.variables(method);
    }

    /** Whether the expression is like {@code #id}, and so needs no SpEL parser, which is slow to load. */
    boolean isOneParameter(String expression) {
        return expression.startsWith("#") && variables().containsKey(expression.substring(1));
    }

    static boolean stores(CacheOperation operation) {
        return !(operation instanceof CacheEvictOperation);
    }

    static boolean hasKey(CacheOperation operation) {
        return !(operation instanceof CacheEvictOperation evict && evict.isCacheWide());
    }

    /** Whether the condition is {@code "false"}, the usual way to switch an annotation off. */
    static boolean isNever(String condition) {
        return condition.strip().equalsIgnoreCase("false");
    }

    static String unless(CacheOperation operation) {
        if (operation instanceof CacheableOperation cacheable) {
            return cacheable.getUnless();
        }
        return operation instanceof CachePutOperation put ? put.getUnless() : "";
    }
}
