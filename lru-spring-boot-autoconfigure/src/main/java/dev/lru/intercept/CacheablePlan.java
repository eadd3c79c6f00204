package dev.lru.intercept;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.cache.LruCache;
import dev.lru.cache.internal.Call;
import dev.lru.cache.internal.Handle;
import dev.lru.cache.transaction.DirectView;
import dev.lru.cache.transaction.Transaction;
import dev.lru.cache.transaction.Transactions;
import dev.lru.core.internal.Engine;
import dev.lru.intercept.expression.CallFunction;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The shortcut for a method whose only operation is a {@code @Cacheable}. Whatever is unusual goes to Spring. */
final class CacheablePlan extends Plan {

    private final SpringPlan spring;
    private final LruCache cache;
    private final Engine<Object, Object> engine;
    private final Expressions expressions;
    private final CallFunction keyFunction;
    private final int keyArgument;
    private final boolean keyOfAllArguments;
    private final @Nullable CallFunction condition;
    private final Returns returns;
    private final boolean sync;

    CacheablePlan(SpringPlan spring, LruCache cache, Expressions expressions, boolean sync) {
        this.spring = spring;
        this.cache = cache;
        this.expressions = expressions;
        this.sync = sync;
        engine = Engine.of(cache.getNativeCache());
        keyFunction = expressions.key();
        keyArgument = keyFunction.plainArgument();
        keyOfAllArguments = keyFunction.isKeyOfAllArguments() && spring.returns() != Returns.REACTIVE;
        condition = expressions.condition();
        returns = spring.returns();
    }

    /** A call that the cache alone could not answer, with its key if that is known. */
    record Unanswered(@Nullable Object key, boolean bypassesCache) {
        private static final Unanswered BYPASSING = new Unanswered(null, true);
        private static final Unanswered LEFT_TO_SPRING = new Unanswered(null, false);
    }

    @Override
    @Nullable
    Object invoke(MethodInvocation invocation, Object target) throws Throwable {
        Object result = lookUp(target, invocation.getArguments());
        return result instanceof Unanswered unanswered ? answer(unanswered, invocation, target) : result;
    }

    /** What the method returns on a hit, or else an {@link Unanswered} for {@link #answer}. */
    @Nullable
    Object lookUp(Object target, @Nullable Object[] args) {
        if (condition != null) {
            Object passing = condition.apply(target, args, null);
            if (!Boolean.TRUE.equals(passing)) {
                return passing instanceof Boolean ? Unanswered.BYPASSING : Unanswered.LEFT_TO_SPRING;
            }
        }
        if (keyOfAllArguments && Transactions.currentWithChanges() == null) {
            Object value = tryHit(args);
            if (value != ABSENT) {
                return shape(value);
            }
        }
        Object key = key(target, args);
        if (key == CallFunction.UNSURE || key == null) {
            return Unanswered.LEFT_TO_SPRING;
        }
        Object value = returns == Returns.REACTIVE ? ABSENT : hit(key, Transactions.currentWithChanges());
        return value == ABSENT ? new Unanswered(key, false) : shape(value);
    }

    private @Nullable Object tryHit(@Nullable Object[] args) {
        try {
            return engine.tryHit(args, SimpleKeyMatcher.hashOfKey(args), SimpleKeyMatcher.INSTANCE);
        } catch (RuntimeException brokenArgument) {
            // It fails again with the real key, just where it would in Spring.
            return ABSENT;
        }
    }

    private @Nullable Object shape(@Nullable Object value) {
        return returns == Returns.VALUE ? value : spring.shape(value);
    }

    /** The commonest kind of key needs no virtual call. */
    private @Nullable Object key(Object target, @Nullable Object[] args) {
        Object argument = keyArgument < 0 ? null : args[keyArgument];
        return argument != null ? argument : keyFunction.apply(target, args, null);
    }

    @Nullable
    Object answer(Unanswered call, MethodInvocation invocation, Object target) throws Throwable {
        Object key = call.key();
        if (key == null) {
            return call.bypassesCache() ? invocation.proceed() : spring.invoke(invocation, target);
        }
        return returns == Returns.REACTIVE
                ? spring.deferLookup(invocation, target, pins(key), transaction -> hit(key, transaction))
                : miss(invocation, target, key);
    }

    private @Nullable Object hit(Object key, @Nullable Transaction transaction) {
        try {
            return transaction == null
                    ? engine.hit(key)
                    : new DirectView(engine).within(transaction).hit(key);
        } catch (RuntimeException brokenKey) {
            // The second look fails too, where the error handler hears of it.
            return ABSENT;
        }
    }

    private @Nullable Object miss(MethodInvocation invocation, Object target, Object key) throws Throwable {
        if (returns != Returns.VALUE && returns != Returns.OPTIONAL) {
            return spring.invoke(invocation, target, pins(key));
        }
        try (Call call = new Call(Transactions.current(), false)) {
            Handle handle = call.handle(cache, Handle.Role.FILL);
            Object found;
            try {
                found = handle.begin(key, sync);
            } catch (RuntimeException brokenKey) {
                return spring.invoke(invocation, target, pins(key));
            }
            if (!Handle.isMiss(found)) {
                return spring.shape(found);
            }
            return sync
                    ? spring.shape(loadOrWait(invocation, key, found, call, handle))
                    : load(invocation, target, key, call, handle);
        }
    }

    private @Nullable Object loadOrWait(
            MethodInvocation invocation, Object key, @Nullable Object found, Call call, Handle handle)
            throws Throwable {
        try {
            return handle.loadOrWait(key, found, () -> ObjectUtils.unwrapOptional(call.invoke(invocation::proceed)));
        } catch (RuntimeException failure) {
            if (!handle.hasLoaded()) {
                throw failure;
            }
            spring.errorHandler().handleCachePutError(failure, cache, key, handle.loadedValue());
            return handle.loadedValue();
        }
    }

    private @Nullable Object load(MethodInvocation invocation, Object target, Object key, Call call, Handle handle)
            throws Throwable {
        Object result;
        try {
            result = call.invoke(invocation::proceed);
        } catch (Throwable failure) {
            return spring.standIn(call, failure);
        }
        Object value = ObjectUtils.unwrapOptional(result);
        if (!expressions.vetoes(spring, invocation, target, value)) {
            spring.put(handle, cache, key, value);
        }
        return result;
    }

    private List<Pin> pins(Object key) {
        return List.of(new Pin(List.of(cache), true, key));
    }
}
