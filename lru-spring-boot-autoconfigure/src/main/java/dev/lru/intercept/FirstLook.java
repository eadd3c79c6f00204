package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.CacheView;
import dev.lru.freshness.Hit;
import dev.lru.freshness.probe.SimpleKeys;
import dev.lru.intercept.expression.CallFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers a hit in the first cache of a method that only reads, before anything is set up for the rest of its call. */
final class FirstLook {

    /**
     * A call that the first look could not answer, with its key if that is known.
     *
     * @param hit for a publisher, what was found. Only a subscriber can tell whether it may have that.
     */
    record Unanswered(@Nullable Object key, @Nullable Hit hit) {
        static final Unanswered UNKNOWN = new Unanswered(null, null);

        /** The condition of the method's only operation has failed. */
        static final Unanswered BYPASSING = new Unanswered(null, null);

        /** The call's hits are to be checked, so it has had no first look. */
        static final Unanswered PICKED = new Unanswered(null, null);
    }

    private final CacheView cache;
    private final CallFunction keyFunction;
    private final int keyArgument;
    private final boolean keyOfAllArguments;
    private final @Nullable CallFunction condition;
    private final Unanswered whenConditionFails;
    private final TraceLog trace;

    private FirstLook(
            CacheView cache, CallFunction key, @Nullable CallFunction condition, boolean alone, TraceLog trace) {
        this.cache = cache;
        this.condition = condition;
        this.trace = trace;
        keyFunction = key;
        keyArgument = key.plainArgument();
        keyOfAllArguments = key.isKeyOfAllArguments() && SimpleKeys.areReadable();
        whenConditionFails = alone ? Unanswered.BYPASSING : Unanswered.UNKNOWN;
    }

    /** Null if the method writes, or if the first cache, key or condition takes Spring to find. */
    static @Nullable FirstLook of(List<Operation> operations, TraceLog trace) {
        if (operations.isEmpty() || operations.stream().anyMatch(each -> each.writes() || each.targets() == null)) {
            return null;
        }
        Operation first = operations.get(0);
        CallFunction key = requireNonNull(first.key()).compiled();
        Expression condition = first.condition();
        if (key == null || (condition != null && condition.compiled() == null)) {
            return null;
        }
        return new FirstLook(
                requireNonNull(first.targets()).get(0).view(),
                key,
                condition == null ? null : condition.compiled(),
                operations.size() == 1,
                trace);
    }

    /** The cached value, or else an {@link Unanswered}. */
    @Nullable
    Object lookUp(Object target, @Nullable Object[] args) {
        Unanswered refusal = refusal(target, args);
        if (refusal != null) {
            return refusal;
        }
        Object value = keyOfAllArguments ? hitByArguments(args) : ABSENT;
        if (value != ABSENT) {
            return value;
        }
        Object key = key(target, args);
        if (key == null) {
            return Unanswered.UNKNOWN;
        }
        // After a miss on the arguments, the load's own lookup is the next one.
        value = keyOfAllArguments ? ABSENT : hit(key);
        return value != ABSENT ? value : new Unanswered(key, null);
    }

    Unanswered findForPublisher(Object target, @Nullable Object[] args) {
        Unanswered refusal = refusal(target, args);
        Object key = refusal == null ? key(target, args) : null;
        if (key == null) {
            return requireNonNullElse(refusal, Unanswered.UNKNOWN);
        }
        try {
            return new Unanswered(key, Hit.find(cache, key));
        } catch (RuntimeException brokenKey) {
            return new Unanswered(key, null);
        }
    }

    /** Null if the key is to be looked up. */
    private @Nullable Unanswered refusal(Object target, @Nullable Object[] args) {
        if (trace.isOn()) {
            return Unanswered.UNKNOWN;
        }
        if (condition == null) {
            return null;
        }
        if (!(condition.apply(target, args, null) instanceof Boolean passing)) {
            return Unanswered.UNKNOWN;
        }
        return passing ? null : whenConditionFails;
    }

    private @Nullable Object key(Object target, @Nullable Object[] args) {
        // The commonest kind of key needs no virtual call.
        Object argument = keyArgument < 0 ? null : args[keyArgument];
        Object key = argument != null ? argument : keyFunction.apply(target, args, null);
        return key == CallFunction.UNSURE ? null : key;
    }

    private @Nullable Object hitByArguments(@Nullable Object[] args) {
        try {
            return cache.hit(args, SimpleKeyMatcher.hashOfKey(args), SimpleKeyMatcher.INSTANCE);
        } catch (RuntimeException brokenArgument) {
            // It fails again with the real key, just where it would in Spring.
            return ABSENT;
        }
    }

    private @Nullable Object hit(Object key) {
        try {
            return cache.hit(key);
        } catch (RuntimeException brokenKey) {
            // The second look fails too, where the error handler hears of it.
            return ABSENT;
        }
    }
}
