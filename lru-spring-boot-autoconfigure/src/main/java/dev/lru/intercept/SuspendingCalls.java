package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.Hit;
import dev.lru.intercept.FirstLook.Unanswered;
import java.lang.reflect.Method;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.JobKt;
import kotlinx.coroutines.reactor.MonoKt;
import kotlinx.coroutines.reactor.ReactorContext;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Does for a Kotlin suspending function what Spring's callback does, but answers a hit without making a Mono of it. */
final class SuspendingCalls {

    private SuspendingCalls() {}

    /** How a value class is unboxed depends on the version of Spring, so that is left to it, as a flow is. */
    static boolean canAnswer(Plan plan, Method method) {
        return plan.returns == Returns.REACTIVE
                && !plan.returnsMany
                && !KotlinDetector.isInlineClass(new MethodParameter(method, -1).getParameterType());
    }

    @SuppressWarnings("unchecked")
    static @Nullable Object answer(Plan plan, Unanswered known, MethodInvocation invocation, Object target)
            throws Throwable {
        @Nullable Object[] args = invocation.getArguments();
        Continuation<Object> caller = (Continuation<Object>) requireNonNull(args[args.length - 1]);
        Hit hit = known.hit();
        if (hit != null && mayTake(hit, caller.getContext())) {
            return hit.value();
        }
        Object result = plan.answer(known, invocation, target);
        Mono<?> mono = result instanceof Mono<?> given ? given : Mono.justOrEmpty(result);
        return MonoKt.awaitSingleOrNull(mono, caller);
    }

    /** A coroutine that is cancelled must hear of it. */
    private static boolean mayTake(Hit hit, CoroutineContext coroutine) {
        ReactorContext reactor = coroutine.get(ReactorContext.Key);
        return JobKt.isActive(coroutine)
                && ReactiveHit.needsNoChecks(hit, reactor == null ? Context.empty() : reactor.getContext());
    }
}
