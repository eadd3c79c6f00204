package dev.lru.intercept;

import dev.lru.intercept.expression.CallFunction;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * One operation's compiled expressions.
 *
 * @param hasUnless whether it has an {@code unless}, which is null here if only Spring can evaluate it
 */
record Expressions(
        CallFunction key,
        @Nullable CallFunction condition,
        boolean hasUnless,
        @Nullable CallFunction unless) {

    boolean vetoes(SpringPlan spring, MethodInvocation invocation, Object target, @Nullable Object value) {
        if (unless != null && unless.apply(target, invocation.getArguments(), value) instanceof Boolean veto) {
            return veto;
        }
        return hasUnless && !spring.evaluate(invocation, target).canPutToCache(value);
    }
}
