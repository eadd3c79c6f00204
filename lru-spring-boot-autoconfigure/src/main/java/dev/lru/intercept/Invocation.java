package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Futures;
import dev.lru.core.internal.LostWrites;
import dev.lru.freshness.Call;
import dev.lru.freshness.Freshness;
import dev.lru.intercept.Work.LateAnswer;
import dev.lru.intercept.Work.Waiting;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/**
 * One call of an annotated method, from its early evicts to its result. The method runs when and where Spring would run
 * it, or not at all.
 */
@SuppressWarnings("FutureReturnValueIgnored") // An intercepted method's result is an Object, even if it is a future.
final class Invocation {

    final Plan plan;
    final Object target;
    final Freshness freshness;

    private final MethodInvocation invocation;
    private final Thread caller = Thread.currentThread();
    private boolean asynchronous;
    private boolean returned;

    Invocation(Plan plan, MethodInvocation invocation, Object target, Freshness freshness) {
        this.plan = plan;
        this.invocation = invocation;
        this.target = target;
        this.freshness = freshness;
        asynchronous = plan.returns == Returns.FUTURE || plan.returns == Returns.REACTIVE;
    }

    @Nullable
    Object[] arguments() {
        return invocation.getArguments();
    }

    /** Whether the result arrives inside a future or a publisher. */
    boolean isAsynchronous() {
        return asynchronous;
    }

    boolean isOnCallersThread() {
        return Thread.currentThread() == caller;
    }

    /** From now on the method can run only late, as for a subscriber whose transaction must not get a hit. */
    void returned() {
        returned = true;
    }

    /** Runs the advice further in, and then the method. */
    @Nullable
    Object proceed() throws Throwable {
        return asynchronous ? proceed(arguments()) : invocation.proceed();
    }

    /** Like {@link #proceed()}, with other arguments, and as often as needed. */
    @Nullable
    Object proceed(@Nullable Object[] args) throws Throwable {
        MethodInvocation fresh =
                invocation instanceof ProxyMethodInvocation proxy ? proxy.invocableClone(args) : invocation;
        // AspectJ advice further in looks for the current invocation, which may have long returned.
        return returned ? ExposeInvocationInterceptor.INSTANCE.invoke(fresh) : fresh.proceed();
    }

    @Nullable
    Object run(Work work) throws Throwable {
        Call call = new Call(freshness);
        return run(plan.returns == Returns.REACTIVE ? call.forPublisher() : call, work);
    }

    @Nullable
    Object run(Call call, Work work) throws Throwable {
        try {
            work.begin(call);
            // A publisher that nobody subscribes to must hold no load.
            Object found = work.lookUp(plan.returns == Returns.REACTIVE ? Waiting.NO_LOAD : Waiting.BLOCK);
            if (found instanceof LateAnswer late) {
                return plan.returns == Returns.REACTIVE
                        ? new ReactiveCall(this, call, work).after(late)
                        : late.found().thenCompose(value -> resumeFuture(call, work, value));
            }
            return resume(call, work, found);
        } catch (Throwable failure) {
            call.failed = true;
            call.end();
            throw failure;
        }
    }

    private CompletionStage<?> resumeFuture(Call call, Work work, @Nullable Object found) {
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        returned();
        Futures.relay(() -> resume(call, work, found), future);
        Futures.whenDone(future, call::end);
        return future;
    }

    /** Goes on from the lookup, which found a value or {@code ABSENT}. */
    @Nullable
    Object resume(Call call, Work work, @Nullable Object found) throws Throwable {
        if (found != ABSENT) {
            return plan.returns == Returns.REACTIVE
                    ? new ReactiveCall(this, call, work).hit(found)
                    : finish(call, work, plan.returns == Returns.FUTURE ? found : plan.returns.shape(found), true);
        }
        Object result;
        try {
            result = work.proceed();
        } catch (Throwable failure) {
            Object old = fail(call, work, failure);
            if (old == ABSENT) {
                throw failure;
            }
            return plan.returns == Returns.REACTIVE
                    ? new ReactiveCall(this, call, work).just(old)
                    : plan.returns.shape(old);
        }
        Returns kind = plan.kindOf(result);
        if (result instanceof CompletableFuture<?> future) {
            asynchronous = true;
            work.awaits(future);
            return follow(call, work, future.toCompletableFuture());
        }
        if (kind == Returns.REACTIVE) {
            asynchronous = true;
            call.abandonLoads();
            work.awaits(requireNonNull(result));
            return new ReactiveCall(this, call, work).follow(requireNonNull(result));
        }
        if (plan.returns == Returns.FUTURE || (plan.returns == Returns.REACTIVE && result == null)) {
            // There is no value to keep, but the method has run, and its evicts are due.
            call.doubt();
        }
        return finish(call, work, result, false);
    }

    private @Nullable Object finish(Call call, Work work, @Nullable Object result, boolean hit) throws Throwable {
        Object completed = complete(call, work, result);
        return hit && plan.returns == Returns.FUTURE ? plan.returns.shape(completed) : completed;
    }

    /** Ends the call with its result, cached or not. Returns what the caller gets. */
    @Nullable
    @SuppressWarnings("NonAtomicVolatileUpdate") // See LostWrites.
    Object complete(Call call, Work work, @Nullable Object result) throws Throwable {
        try {
            Object completed = work.complete(result);
            call.end();
            return completed;
        } catch (Error halfway) {
            if (plan.writes) {
                LostWrites.count++;
            }
            throw halfway;
        }
    }

    /** Ends the call after its method has failed. Returns the old value that stands in, or {@code ABSENT}. */
    @Nullable
    @SuppressWarnings("NonAtomicVolatileUpdate") // See LostWrites.
    Object fail(Call call, Work work, Throwable failure) {
        try {
            if (plan.writes) {
                call.writes().failed();
            }
            Object old = work.standIn(failure);
            call.end();
            return old;
        } catch (Error halfway) {
            if (plan.writes) {
                LostWrites.count++;
            }
            throw halfway;
        }
    }

    /** The call ends before its caller hears the outcome. If the caller stops waiting, its writes still happen. */
    private CompletableFuture<?> follow(Call call, Work work, CompletableFuture<?> source) {
        if (!source.isDone()) {
            // A waiter would have to block for it, or to run its own method later and on another thread.
            call.stopSharing();
        }
        CompletableFuture<@Nullable Object> future = source.newIncompleteFuture();
        Futures.whenDone(source, (value, failure) -> {
            try {
                Object outcome = failure == null ? finish(call, work, value, false) : fail(call, work, failure);
                Futures.complete(future, outcome, outcome == ABSENT ? failure : null);
            } catch (Throwable ending) {
                call.failed = true;
                future.completeExceptionally(ending);
                call.end();
            }
        });
        Futures.whenDone(future, call::abandonLoads);
        return future;
    }
}
