package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Futures;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Loader;
import dev.lru.freshness.Call;
import dev.lru.freshness.Caller;
import dev.lru.freshness.Loaders;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.ObjectUtils;

/** A call of a {@code sync = true} method: one load for each key, whose outcome every waiter shares. */
@SuppressWarnings("FutureReturnValueIgnored") // An intercepted method's result is an Object, even if it is a future.
final class SyncCall {

    private final Invocation invocation;
    private final Plan plan;
    private final Step step;
    private final Target target;
    private boolean invoked;
    private @Nullable Object loaded = ABSENT;

    SyncCall(Invocation invocation, Step step) {
        this.invocation = invocation;
        this.step = step;
        plan = invocation.plan;
        target = step.targets.get(0);
    }

    @Nullable
    Object run() throws Throwable {
        if (!step.passes(null)) {
            plan.interceptor.trace.skips(step);
            return invocation.proceed();
        }
        Object key = step.key(null);
        if (plan.returns == Returns.REACTIVE) {
            Call call = new Call(invocation.freshness).forPublisher();
            ReactiveCall reactive = new ReactiveCall(
                    invocation, call, new SingleWork(invocation, invocation.arguments(), new Step[] {step}));
            return reactive.share(retrieve(call, key, () -> reactive.subscribeNow(invocation.proceed())));
        }
        if (plan.returns == Returns.FUTURE) {
            return retrieve(new Call(invocation.freshness), key, invocation::proceed);
        }
        return plan.returns.shape(get(key));
    }

    private @Nullable Object get(Object key) throws Throwable {
        Loader.Body load = () -> {
            Call call = begin(key);
            return loaded(call, ObjectUtils.unwrapOptional(invocation.proceed()));
        };
        if (!isUsable(key)) {
            return ObjectUtils.unwrapOptional(invocation.proceed());
        }
        try {
            Object value = target.direct() ? Loaders.get(target.guarded(), key, load) : getThroughInterface(key, load);
            traceIfHit(key);
            return value;
        } catch (RuntimeException failure) {
            if (loaded == ABSENT) {
                throw failure;
            }
            plan.errorHandler().handleCachePutError(failure, target.cache(), key, loaded);
            return loaded;
        }
    }

    private @Nullable Object getThroughInterface(Object key, Loader.Body load) throws Throwable {
        try {
            return target.cache().get(key, () -> sneaking(load));
        } catch (Cache.ValueRetrievalException wrapper) {
            throw requireNonNullElse(wrapper.getCause(), wrapper);
        }
    }

    /** The body returns a future. */
    private CompletableFuture<?> retrieve(Call call, Object key, Loader.Body body) throws Throwable {
        Loader.Body load = () -> {
            Call running = begin(key);
            if (running != null && !plan.valueAnnotations.tags().isEmpty()) {
                running.expectTags();
            }
            if (!(body.run() instanceof Future<?> source)) {
                throw new IllegalStateException("Returned CompletableFuture must not be null: " + plan.method);
            }
            CompletableFuture<?> future = source instanceof CompletableFuture<?> completable
                    ? completable.toCompletableFuture()
                    : CompletableFuture.completedFuture(source.get());
            return Futures.map(future, value -> loaded(running, value));
        };
        if (!isUsable(key)) {
            return (CompletableFuture<?>) requireNonNull(body.run());
        }
        CompletableFuture<?> result = target.direct()
                ? Loaders.getAsync(call, target.guarded(), key, load)
                : Loaders.getAsyncThroughDecorator(
                        call,
                        () -> target.cache()
                                .retrieve(key, () -> (CompletableFuture<?>) requireNonNull(sneaking(load))));
        traceIfHit(key);
        invocation.returned();
        return result;
    }

    /** A key that cannot be looked up goes to the error handler, and if that lets it pass, the call is not cached. */
    private boolean isUsable(Object key) {
        try {
            Key unused = target.guarded().key(key);
            return true;
        } catch (RuntimeException brokenKey) {
            plan.errorHandler().handleCacheGetError(brokenKey, target.cache(), key);
            return false;
        }
    }

    /** Returns the call under which the cache runs the loader. */
    private @Nullable Call begin(Object key) {
        invoked = true;
        plan.interceptor.trace.lookedUp(step, key, false);
        Call call = Caller.current().call();
        // A waiter whose load gave nothing runs its own method on that load's thread, without its thread-locals.
        if (call != null && !invocation.isOnCallersThread()) {
            call.doubt();
        }
        return call;
    }

    private @Nullable Object loaded(@Nullable Call call, @Nullable Object value) {
        if (call != null && plan.isStorable(value)) {
            call.annotate(plan.valueAnnotations.of(invocation.target, invocation.arguments(), value));
        } else if (call != null) {
            call.decline();
        }
        loaded = value;
        return value;
    }

    private void traceIfHit(Object key) {
        if (!invoked) {
            plan.interceptor.trace.lookedUp(step, key, true);
        }
    }

    /** The method may throw a checked exception that Spring's {@code Cache} does not declare. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> @Nullable Object sneaking(Loader.Body body) throws T {
        try {
            return body.run();
        } catch (Throwable failure) {
            throw (T) failure;
        }
    }
}
