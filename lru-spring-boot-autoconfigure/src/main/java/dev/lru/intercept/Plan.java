package dev.lru.intercept;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** How the calls of one method of one class are answered. */
abstract class Plan {

    abstract @Nullable Object invoke(MethodInvocation invocation, Object target) throws Throwable;
}
