package dev.lru.intercept;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.internal.Call;
import dev.lru.cache.transaction.ReactiveBinding;
import dev.lru.cache.transaction.Transaction;
import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.SharedResult;
import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Runs a reactive method's cache logic once for each subscription. Only a subscriber knows its transaction, and a
 * publisher that nobody subscribes to must hold no load.
 */
final class ReactiveCalls {

    /** A first, cheap look for a hit. */
    interface Lookup {
        @Nullable
        Object hit(@Nullable Transaction transaction);
    }

    private static final ReactiveAdapterRegistry ADAPTERS = ReactiveAdapterRegistry.getSharedInstance();

    private final SpringPlan spring;

    /** Null for a suspending function, which Spring's proxy sees as returning a Mono or a Flux. */
    private final @Nullable ReactiveAdapter adapter;

    private final boolean many;

    ReactiveCalls(SpringPlan spring, Method method) {
        this.spring = spring;
        adapter = ADAPTERS.getAdapter(method.getReturnType());
        many = adapter != null
                ? adapter.isMultiValue()
                : new MethodParameter(method, -1).getParameterType().getName().equals("kotlinx.coroutines.flow.Flow");
    }

    static boolean handles(Method method) {
        return ADAPTERS.getAdapter(method.getReturnType()) != null || KotlinDetector.isSuspendingFunction(method);
    }

    Object defer(MethodInvocation invocation, Object target, List<Pin> pins, @Nullable Lookup lookup) {
        Publisher<?> deferred = many
                ? Flux.deferContextual(context -> subscribe(invocation, target, pins, lookup, context))
                : Mono.deferContextual(context -> Mono.from(subscribe(invocation, target, pins, lookup, context)));
        return adapter == null ? deferred : adapter.fromPublisher(deferred);
    }

    private Publisher<Object> subscribe(
            MethodInvocation invocation, Object target, List<Pin> pins, @Nullable Lookup lookup, ContextView context) {
        Transaction reactive = Transactions.SUPPORTED ? ReactiveBinding.find(context) : null;
        Transaction transaction = reactive != null ? reactive : Transactions.current();
        Object hit = lookup == null ? ABSENT : lookup.hit(transaction);
        if (hit != ABSENT) {
            return publish(hit);
        }
        Call call = new Call(transaction, reactive == null);
        call.subscribing();
        Publisher<Object> result = execute(call, invocation, target, pins, context);
        // Eager clean-up ends the call before its outcome is heard.
        return many
                ? Flux.using(
                        () -> call,
                        open -> withStandIn(
                                call,
                                Flux.from(result)
                                        .doOnError(failure -> call.failed())
                                        .doOnCancel(call::cancelled)),
                        Call::close,
                        true)
                : Mono.using(
                        () -> call,
                        open -> Mono.from(result)
                                .doOnError(failure -> call.failed())
                                .doOnCancel(call::cancelled)
                                .onErrorResume(failure -> Mono.from(standIn(call, failure))),
                        Call::close,
                        true);
    }

    private Publisher<Object> execute(
            Call call, MethodInvocation invocation, Object target, List<Pin> pins, ContextView context) {
        SharedResult outer = SharedResult.enter(context.getOrDefault(SharedResult.class, SharedResult.current()));
        try {
            Object result = spring.execute(call, pins, () -> proceed(call, invocation, context), invocation, target);
            // Spring answers a suspending function's hit with the bare value.
            return adapter != null || result instanceof Publisher ? toPublisher(result) : publish(result);
        } catch (ThrowableWrapper wrapper) {
            return Mono.error(wrapper.getOriginal());
        } catch (Throwable failure) {
            return Mono.error(failure);
        } finally {
            SharedResult.enter(outer);
        }
    }

    /**
     * Spring subscribes to the method's publisher itself in places, and then without the caller's context. The load
     * that this belongs to travels in the context too, so that a cycle is seen whichever thread closes it.
     */
    private @Nullable Object proceed(Call call, MethodInvocation invocation, ContextView context) {
        MethodInvocation fresh =
                invocation instanceof ProxyMethodInvocation proxy ? proxy.invocableClone() : invocation;
        Object result;
        try {
            // AspectJ advice further in looks for the current invocation, which has long returned.
            result = call.invoke(() -> ExposeInvocationInterceptor.INSTANCE.invoke(fresh));
        } catch (Throwable failure) {
            throw new ThrowableWrapper(failure);
        }
        if (result == null || (adapter == null && !(result instanceof Publisher))) {
            return result;
        }
        SharedResult load = SharedResult.current();
        ContextView inner = load == null ? context : Context.of(context).put(SharedResult.class, load);
        Publisher<Object> source = many
                ? Flux.from(toPublisher(result)).contextWrite(inner)
                : Mono.from(toPublisher(result)).contextWrite(inner);
        return adapter == null ? source : adapter.fromPublisher(source);
    }

    /** Once some new elements are out, the old ones cannot follow them. */
    private Flux<Object> withStandIn(Call call, Flux<Object> source) {
        return source.switchOnFirst((first, all) -> {
            Throwable failure = first.getThrowable();
            return failure == null ? all : standIn(call, failure);
        });
    }

    private Publisher<Object> standIn(Call call, Throwable failure) {
        Object old = call.standIn(failure);
        return old == ABSENT ? Mono.error(failure) : publish(old);
    }

    private Publisher<Object> publish(@Nullable Object cached) {
        return many && cached instanceof Iterable<?> elements ? Flux.fromIterable(elements) : Mono.justOrEmpty(cached);
    }

    @SuppressWarnings("unchecked")
    private Publisher<Object> toPublisher(@Nullable Object result) {
        if (result == null) {
            return Mono.empty();
        }
        return adapter == null ? (Publisher<Object>) result : adapter.toPublisher(result);
    }
}
