package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.core.load.Futures;
import dev.lru.freshness.Call;
import dev.lru.freshness.Caller;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.ObjectUtils;

/**
 * The work of a {@code sync = true} call whose cache is behind a decorator. As in Spring, the decorator is given a
 * loader, and that reaches our cache as a direct call inside this one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // An intercepted method's result is an Object, even if it is a future.
final class DecoratedSyncWork implements CallWork {

    private final Invocation call;
    private final Plan plan;
    private final Step step;
    private final Cache cache;
    private boolean invoked;
    private @Nullable Object loaded = ABSENT;

    DecoratedSyncWork(Invocation call, Step step) {
        this.call = call;
        this.step = step;
        plan = call.plan;
        cache = step.targets.get(0).cache();
    }

    @Override
    public Object lookUp(boolean mayWait) {
        return ABSENT;
    }

    @Override
    public Object resume(boolean mayWait) {
        return ABSENT;
    }

    @Override
    public @Nullable Object run() throws Throwable {
        Object key = step.key(null);
        try {
            Object result = call.sharesFuture()
                    ? cache.retrieve(key, () -> (CompletableFuture<?>) requireNonNull(load(key)))
                    : plan.returns.shape(cache.get(key, () -> load(key)));
            if (!invoked) {
                plan.interceptor.trace.lookedUp(step, key, true);
            }
            return result;
        } catch (Cache.ValueRetrievalException wrapper) {
            Throwable failure = requireNonNullElse(wrapper.getCause(), wrapper);
            if (loaded == ABSENT || !(failure instanceof RuntimeException refused)) {
                throw failure;
            }
            plan.errorHandler().handleCachePutError(refused, cache, key, loaded);
            return plan.returns.shape(loaded);
        } catch (RuntimeException failure) {
            if (invoked) {
                throw failure;
            }
            plan.errorHandler().handleCacheGetError(failure, cache, key);
            return call.proceed();
        }
    }

    /** The method may throw a checked exception that Spring's {@code Cache} does not declare. */
    @SuppressWarnings("unchecked")
    private <T extends Throwable> @Nullable Object load(Object key) throws T {
        invoked = true;
        plan.interceptor.trace.lookedUp(step, key, false);
        Call running = requireNonNullElse(Caller.current().call(), call);
        try {
            Object result = call.proceed();
            return call.sharesFuture()
                    ? Futures.map((CompletableFuture<?>) requireNonNull(result), value -> annotated(running, value))
                    : annotated(running, ObjectUtils.unwrapOptional(result));
        } catch (Throwable failure) {
            throw (T) failure;
        }
    }

    private @Nullable Object annotated(Call running, @Nullable Object value) {
        if (plan.isStorable(value)) {
            running.annotate(plan.valueAnnotations.of(call.target, call.arguments(), value));
        } else {
            running.decline();
            plan.valueAnnotations.passOnTags(call, call.arguments(), value);
        }
        loaded = value;
        return value;
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        return result;
    }

    @Override
    public Object standIn(Throwable failure) {
        plan.valueAnnotations.passOnTags(call, call.arguments(), null);
        return ABSENT;
    }

    @Override
    public CallWork continueIn(Invocation next) {
        return new SingleWork(next, call.arguments(), new Step[] {step});
    }
}
