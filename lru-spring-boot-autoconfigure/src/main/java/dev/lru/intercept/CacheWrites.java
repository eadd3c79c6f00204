package dev.lru.intercept;

import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.Extras;
import dev.lru.intercept.Operation.Kind;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The puts and evicts of one call, or of one element of a bulk call, in the order in which Spring applies them. */
final class CacheWrites {

    private final Invocation call;
    private final Plan plan;
    private final @Nullable Object[] args;
    private final Step[] steps;

    CacheWrites(Invocation call, @Nullable Object[] args, Step[] steps) {
        this.call = call;
        this.args = args;
        this.steps = steps;
        plan = call.plan;
    }

    void beforeMethod() {
        for (Step step : steps) {
            if (step.operation.evicts() && step.operation.early() && passes(step, null)) {
                evict(step, null, true);
            }
        }
    }

    /** As in Spring, a put sees the value inside an {@code Optional}, and an evict the result as it is. */
    void afterMethod(@Nullable Object result, @Nullable Object value) {
        for (Step step : steps) {
            if (step.operation.kind() == Kind.PUT && passes(step, value) && !step.isVetoed(value)) {
                put(step, value);
            }
        }
        for (Step step : steps) {
            if (step.operation.evicts() && !step.operation.early() && passes(step, result)) {
                evict(step, result, false);
            }
        }
    }

    private void put(Step step, @Nullable Object value) {
        Object key = step.key(value);
        Extras extras;
        try {
            extras = plan.isStorable(value) ? plan.valueAnnotations.of(call.target, args, value) : null;
        } catch (RuntimeException failure) {
            // The method has changed the row, so the old value must not stay.
            evict(step, value, false);
            throw failure;
        }
        if (extras == null) {
            evict(step, value, false);
            return;
        }
        plan.interceptor.trace.stores(step, key);
        for (int i = 0; i < step.targets.size(); i++) {
            Target target = step.targets.get(i);
            try {
                target.put(key, value, (ours, finalKey, finalValue) -> call.put(ours, finalKey, finalValue, extras));
            } catch (RuntimeException failure) {
                plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
            }
        }
    }

    private void evict(Step step, @Nullable Object result, boolean early) {
        if (step.operation.kind() == Kind.EVICT_TAGS) {
            List<String> names = requireNonNullElse(step.tags(ObjectUtils.unwrapOptional(result)), List.of());
            plan.interceptor
                    .managers
                    .get()
                    .forEach(manager -> names.forEach(tag -> call.evictTag(manager, tag, early)));
            return;
        }
        Object key = step.operation.key() == null ? null : step.key(result);
        plan.interceptor.trace.evicts(step, key);
        for (int i = 0; i < step.targets.size(); i++) {
            Target target = step.targets.get(i);
            try {
                target.evict(key, early, (ours, finalKey) -> call.evict(ours, finalKey, early));
            } catch (RuntimeException failure) {
                if (key == null) {
                    plan.errorHandler().handleCacheClearError(failure, target.cache());
                } else {
                    plan.errorHandler().handleCacheEvictError(failure, target.cache(), key);
                }
            }
        }
    }

    private boolean passes(Step step, @Nullable Object result) {
        boolean passing = step.passes(result);
        if (!passing) {
            plan.interceptor.trace.skips(step);
        }
        return passing;
    }

    /**
     * Evicts from our caches what the call would write after its method.
     *
     * @param values what the method has given in place of the one value that an entry holds, if anything
     */
    void evictInstead(List<@Nullable Object> values) {
        for (Step planned : steps) {
            Operation operation = planned.operation;
            try {
                // Steps of their own, so that the real write evaluates its key when Spring would.
                if (operation.early() || !new Step(operation, call.target, args).mayPass()) {
                    continue;
                }
                if (values.isEmpty() || !operation.keyNeedsResult()) {
                    evictWithoutResult(new Step(operation, call.target, args));
                } else {
                    values.forEach(value -> evict(new Step(operation, call.target, args), value, false));
                }
            } catch (RuntimeException failure) {
                // It must not replace the method's own outcome. If the method returns, the write itself reports it.
                LogFactory.getLog(CacheWrites.class).debug("Could not evict ahead of " + plan.method, failure);
            }
        }
    }

    private void evictWithoutResult(Step step) {
        if (step.operation.kind() == Kind.EVICT_TAGS && !step.operation.keyNeedsResult()) {
            evict(step, null, false);
        }
        for (Target target : step.targets) {
            if (target.ours() != null && step.operation.keyNeedsResult()) {
                call.changeUnknownKey(target.view());
            } else if (target.ours() != null) {
                target.evict(
                        step.operation.key() == null ? null : step.key(null),
                        false,
                        (ours, key) -> call.evict(ours, key, false));
            }
        }
    }
}
