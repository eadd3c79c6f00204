package dev.lru.intercept;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.core.load.Body;
import dev.lru.core.load.Pending;
import dev.lru.core.load.Work;
import dev.lru.freshness.Call;
import dev.lru.freshness.CallStart;
import dev.lru.freshness.Caller;
import dev.lru.freshness.WritingCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/**
 * One call of an annotated method, or one subscription to its publisher. The method runs when and where Spring would run
 * it, or not at all.
 */
@SuppressWarnings("FutureReturnValueIgnored") // An intercepted method's result is an Object, even if it is a future.
final class Invocation extends WritingCall {

    final Plan plan;
    final Object target;

    /** Whether it wants one load for each key whatever happens, as {@code sync = true} does. */
    final boolean exclusive;

    /** Null unless the call's hits are checked. */
    @Nullable
    CheckedCall checked;

    private final MethodInvocation invocation;
    private final Thread caller = Thread.currentThread();
    private @Nullable CallWork work;
    private boolean asynchronous;
    private boolean returned;

    /** The method's outcome, if the method has run ahead of a round trip. */
    private @Nullable Body ranAhead;

    Invocation(Plan plan, MethodInvocation invocation, Object target, CallStart start, boolean exclusive) {
        super(start, exclusive && plan.returns.isAsynchronous(), plan.reads || plan.puts);
        this.plan = plan;
        this.invocation = invocation;
        this.target = target;
        this.exclusive = exclusive;
        asynchronous = plan.returns.isAsynchronous();
    }

    /** A subscription to this call's publisher, or this call made anew. The caller has long returned. */
    Invocation continuedAt(CallStart start) {
        Invocation next = new Invocation(plan, invocation, target, start, false);
        next.asynchronous = true;
        next.returned = true;
        next.work = work().continueIn(next);
        return next;
    }

    Invocation with(CallWork itsWork) {
        work = itsWork;
        return this;
    }

    CallWork work() {
        return requireNonNull(work);
    }

    /** Returns what the caller gets. */
    @Nullable
    Object answerCaller() throws Throwable {
        Object result = drive(work(), work());
        if (!sharesFuture()) {
            return result;
        }
        returned();
        return returnsPublisher()
                ? new ReactiveCall(this).share((CompletableFuture<?>) requireNonNull(result))
                : result;
    }

    @Nullable
    Object[] arguments() {
        return invocation.getArguments();
    }

    /** Whether the result arrives inside a future or a publisher. */
    boolean isAsynchronous() {
        return asynchronous;
    }

    @Override
    protected boolean returnsPublisher() {
        return plan.returns == Returns.REACTIVE && !isSubscription();
    }

    /** A publisher that nobody subscribes to must hold no load. */
    boolean beginsLoads() {
        return exclusive || !returnsPublisher();
    }

    /** From now on the method can run only late, as for a subscriber whose transaction must not get a hit. */
    void returned() {
        returned = true;
    }

    /** Runs the advice further in, and then the method. */
    @Nullable
    Object proceed() throws Throwable {
        return sharesFuture() ? proceedToFuture() : asynchronous ? proceed(arguments()) : invocation.proceed();
    }

    /** Like {@link #proceed()}, with other arguments, and as often as needed. */
    @Nullable
    Object proceed(@Nullable Object[] args) throws Throwable {
        MethodInvocation fresh =
                invocation instanceof ProxyMethodInvocation proxy ? proxy.invocableClone(args) : invocation;
        // AspectJ advice further in looks for the current invocation, which may have long returned.
        return returned ? ExposeInvocationInterceptor.INSTANCE.invoke(fresh) : fresh.proceed();
    }

    /** Behind a decorator, the call that runs the method is our cache's own. */
    private CompletableFuture<?> proceedToFuture() throws Throwable {
        Call running = requireNonNullElse(Caller.current().call(), this);
        if (ranAhead == null && Thread.currentThread() != caller) {
            // A waiter whose load gave nothing runs its own method on that load's thread, without its thread-locals.
            running.doubt();
        }
        if (!plan.valueAnnotations.tags().isEmpty()) {
            running.expectTags();
        }
        Object result = ranAhead != null ? ranAhead.run() : proceed(arguments());
        if (plan.returns == Returns.REACTIVE) {
            return new ReactiveCall(this).subscribeNow(running, result);
        }
        if (!(result instanceof Future<?> source)) {
            throw new IllegalStateException("Returned CompletableFuture must not be null: " + plan.method);
        }
        return source instanceof CompletableFuture<?> future
                ? future.toCompletableFuture()
                : CompletableFuture.completedFuture(source.get());
    }

    @Override
    protected void evictWhatWillBeWritten() {
        work().evictAhead();
    }

    @Override
    protected @Nullable Object answer(@Nullable Object value) {
        if (sharesFuture()) {
            return super.answer(value);
        }
        return plan.returns == Returns.REACTIVE ? new ReactiveCall(this).just(value) : plan.returns.shape(value);
    }

    @Override
    protected @Nullable Object completeLater(Work same, @Nullable Object result, boolean cached) {
        if (exclusive) {
            return super.completeLater(same, result, cached);
        }
        if (cached) {
            return plan.returns == Returns.REACTIVE ? new ReactiveCall(this).hit(result) : null;
        }
        if (result instanceof CompletableFuture<?> future) {
            asynchronous = true;
            work().awaits(future);
            return follow(same, future.toCompletableFuture());
        }
        if (plan.kindOf(result) == Returns.REACTIVE) {
            asynchronous = true;
            abandonLoads();
            work().awaits(requireNonNull(result));
            return new ReactiveCall(this).follow(requireNonNull(result));
        }
        if (plan.returns == Returns.FUTURE || (plan.returns == Returns.REACTIVE && result == null)) {
            // There is no value to keep, but the method has run, and its evicts are due.
            decline();
            doubt();
        }
        return null;
    }

    @Override
    protected boolean blocksForRoundTrips() {
        return plan.returns != Returns.REACTIVE;
    }

    /** The method makes its publisher on the caller's thread, and only the subscription waits for the round trip. */
    private Body runAhead() {
        try {
            Object publisher = run(() -> proceed(arguments()));
            return () -> publisher;
        } catch (Throwable failure) {
            return () -> {
                throw failure;
            };
        }
    }

    @Override
    protected Object resumeAfter(Pending pending, Work same, Body method) {
        if (pending.isRoundTrip() && sharesFuture() && !returned) {
            ranAhead = runAhead();
        }
        returned();
        return plan.returns == Returns.REACTIVE && !sharesFuture()
                ? new ReactiveCall(this).after(pending)
                : super.resumeAfter(pending, same, method);
    }
}
