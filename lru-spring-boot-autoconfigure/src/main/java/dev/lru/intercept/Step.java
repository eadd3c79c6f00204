package dev.lru.intercept;

import static java.util.Objects.requireNonNull;

import dev.lru.intercept.LruCacheInterceptor.Context;
import dev.lru.intercept.expression.CallFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationException;
import org.springframework.util.ObjectUtils;

/** One {@link Operation} in one call. As in Spring, its condition and its key are each evaluated once. */
final class Step {

    final Operation operation;
    final List<Target> targets;

    private final Object target;
    private final @Nullable Object[] args;
    private @Nullable Context context;
    private boolean decided;
    private boolean passing;
    private @Nullable Object key;
    private boolean resumed;

    Step(Operation operation, Object target, @Nullable Object[] args) {
        this.operation = operation;
        this.target = target;
        this.args = args;
        List<Target> fixed = operation.targets();
        targets = fixed != null ? fixed : resolveTargets();
    }

    private List<Target> resolveTargets() {
        List<Target> resolved = new ArrayList<>(2);
        context().getCaches().forEach(cache -> resolved.add(Target.of(cache, operation.spring())));
        return resolved;
    }

    /** Takes over what a first look for a hit has evaluated. */
    void resume(Object knownKey) {
        decide(true);
        key = knownKey;
        resumed = true;
    }

    /** Takes over that a first look has found the condition false. */
    void skip() {
        decide(false);
    }

    boolean isSkipped() {
        return decided && !passing;
    }

    /** Whether a first look has missed in this cache. */
    boolean hasMissedIn(Target cache) {
        return resumed && cache.ours() == targets.get(0).ours();
    }

    Context context() {
        if (context == null) {
            context = operation.contexts().apply(target, args);
        }
        return context;
    }

    /** For an operation that runs before the method, the result is ignored. */
    boolean passes(@Nullable Object result) {
        if (!decided) {
            Expression condition = operation.condition();
            decide(condition == null
                    || (condition.evaluate(target, args, result) instanceof Boolean known
                            ? known
                            : context().isConditionPassing(forSpring(result))));
        }
        return passing;
    }

    private void decide(boolean passes) {
        decided = true;
        passing = passes;
    }

    /** Whether the condition may pass, as far as that can be told before the method runs. */
    boolean mayPass() {
        Expression condition = operation.condition();
        if (condition == null || !condition.needsResult()) {
            return passes(null);
        }
        try {
            if (Expression.RESULT_UNAVAILABLE != null) {
                decide(context().isConditionPassing(Expression.RESULT_UNAVAILABLE));
            }
            return !decided || passing;
        } catch (EvaluationException needsTheResult) {
            return true;
        }
    }

    boolean isVetoed(@Nullable Object value) {
        Expression unless = operation.unless();
        return unless != null
                && (unless.evaluate(target, args, value) instanceof Boolean known
                        ? known
                        : !context().canPutToCache(value));
    }

    @Nullable
    Object evaluate(@Nullable Object result) {
        Object value = requireNonNull(operation.key()).evaluate(target, args, result);
        return value != CallFunction.UNSURE ? value : context().generateKey(forSpring(result));
    }

    Object key(@Nullable Object result) {
        if (key == null) {
            key = evaluate(result);
        }
        if (key == null) {
            throw new IllegalArgumentException("Null key returned for cache operation [" + operation.spring()
                    + "]. If you are using named parameters, ensure that the compiler uses the '-parameters' flag.");
        }
        return key;
    }

    /**
     * The value of the expression as tags: one, or a collection or an array of them. A null is no tag. Returns null if they
     * depend on a result that is not there.
     */
    @Nullable
    List<String> tags(@Nullable Object result) {
        List<String> tags = new ArrayList<>();
        try {
            addTags(evaluate(result), tags);
        } catch (EvaluationException failure) {
            if (result == null && operation.keyNeedsResult()) {
                return null;
            }
            throw failure;
        }
        return tags;
    }

    private void addTags(@Nullable Object value, List<String> tags) {
        if (value instanceof String tag) {
            tags.add(tag);
        } else if (value instanceof Collection<?> many) {
            many.forEach(tag -> addTags(tag, tags));
        } else if (value instanceof Optional<?> optional) {
            addTags(optional.orElse(null), tags);
        } else if (ObjectUtils.isArray(value)) {
            addTags(Arrays.asList(ObjectUtils.toObjectArray(value)), tags);
        } else if (value != null) {
            String tag = value.toString();
            String type = value.getClass().getName();
            if (tag.startsWith(type + "@")) {
                throw new IllegalStateException("The tag " + operation.spring().getKey() + " on "
                        + operation.spring().getName() + " gave a " + type
                        + ", whose toString() does not tell its value. Make the tag from a property, such as its id.");
            }
            tags.add(tag);
        }
    }

    private @Nullable Object forSpring(@Nullable Object result) {
        return operation.early() ? null : result;
    }
}
