package dev.lru.intercept;

import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Tells a failed Kotlin {@code Result}, which is an exception in all but form. Kotlin need not be present. */
final class KotlinResults {

    private static final String BOXED = "kotlin.Result";

    /** A function that returns a {@code Result} gives the JVM the bare value, or one of these. */
    private static final String FAILURE = "kotlin.Result$Failure";

    private KotlinResults() {}

    static boolean isResult(Class<?> type) {
        return type.getName().equals(BOXED) || type.getName().equals(FAILURE);
    }

    static boolean isFailure(Object result) {
        Object bare = result.getClass().getName().equals(BOXED)
                ? ReflectionUtils.invokeMethod(ClassUtils.getMethod(result.getClass(), "unbox-impl"), result)
                : result;
        return bare != null && bare.getClass().getName().equals(FAILURE);
    }
}
