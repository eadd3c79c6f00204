package dev.lru.intercept;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a method returns, as far as that changes how it is cached. */
enum Returns {
    VALUE,
    OPTIONAL,
    FUTURE,
    /** A publisher, or the result of a Kotlin suspending function. */
    REACTIVE,
    /** A type so wide that only each result shows whether it is a value or a promise of one. */
    ANYTHING;

    static Returns of(Method method) {
        Class<?> type = method.getReturnType();
        if (type == Optional.class) {
            return OPTIONAL;
        }
        if (CompletableFuture.class.isAssignableFrom(type)) {
            return FUTURE;
        }
        if (SpringPlan.REACTOR_PRESENT && ReactiveCalls.handles(method)) {
            return REACTIVE;
        }
        return type.isAssignableFrom(CompletableFuture.class) ? ANYTHING : VALUE;
    }
}
