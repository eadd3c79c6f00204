package dev.lru.intercept.audit;

import dev.lru.intercept.expression.CallFunctions;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;

/**
 * A bean's method with the cache operations that apply to it.
 *
 * @param annotated whether the annotation is on the method, or one that it overrides, instead of on the class
 */
record CachedMethod(ScannedBean bean, Method method, List<CacheOperation> operations, boolean annotated) {

    String place() {
        return Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", bean.type().getName() + "." + method.getName() + "(", ")"));
    }

    /** Null for a class that was compiled without them. */
    String @Nullable [] parameterNames() {
        return new DefaultParameterNameDiscoverer().getParameterNames(method);
    }

    /** The types of the arguments that Spring makes keys of, which leaves out a Kotlin continuation. */
    List<ResolvableType> parameterTypes() {
        int count = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
        return IntStream.range(0, count)
                .mapToObj(i -> ResolvableType.forMethodParameter(method, i, bean.type()))
                .toList();
    }

    /** The position of the parameter that each variable names. */
    Map<String, Integer> variables() {
        return CallFunctions.variables(method);
    }

    /** Whether it is just {@code #id}. Then SpEL's parser, which takes many milliseconds to load, is not needed. */
    boolean isOneParameter(String expression) {
        return expression.startsWith("#") && variables().containsKey(expression.substring(1));
    }

    static boolean hasKey(CacheOperation operation) {
        return !(operation instanceof CacheEvictOperation evict && evict.isCacheWide());
    }

    static String unless(CacheOperation operation) {
        if (operation instanceof CacheableOperation cacheable) {
            return cacheable.getUnless();
        }
        return operation instanceof CachePutOperation put ? put.getUnless() : "";
    }
}
