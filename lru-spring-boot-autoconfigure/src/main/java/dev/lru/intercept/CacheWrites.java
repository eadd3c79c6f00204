package dev.lru.intercept;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Invalidation;
import dev.lru.freshness.Extras;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.GuardedCache;
import dev.lru.freshness.PendingWrites;
import dev.lru.intercept.Operation.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The puts and evicts of one call, or of one element of a bulk call, in the order in which Spring applies them. */
final class CacheWrites {

    private final Plan plan;
    private final Object instance;
    private final @Nullable Object[] args;
    private final Step[] steps;

    CacheWrites(Invocation invocation, @Nullable Object[] args, Step[] steps) {
        plan = invocation.plan;
        instance = invocation.target;
        this.args = args;
        this.steps = steps;
    }

    void beforeMethod(PendingWrites writes) {
        for (Step step : steps) {
            if (step.operation.evicts() && step.operation.early() && passes(step, null)) {
                evict(step, null, (cache, entries) -> evictEarly(cache, entries, writes), writes::evictTagEarly);
            }
        }
    }

    /** An early evict beside a {@code @Cacheable} on the same cache only forces a load, which a repeat would void. */
    private void evictEarly(GuardedCache cache, Invalidation invalidation, PendingWrites writes) {
        boolean reloads = Arrays.stream(steps)
                .filter(step -> step.operation.kind() == Kind.CACHEABLE)
                .flatMap(step -> step.targets.stream())
                .anyMatch(target -> target.ours() == cache);
        if (reloads) {
            writes.evict(cache, invalidation);
        } else {
            writes.evictEarly(cache, invalidation);
        }
    }

    /** As in Spring, a put sees the value inside an {@code Optional}, and an evict the result as it is. */
    void afterMethod(PendingWrites writes, @Nullable Object result, @Nullable Object value) {
        for (Step step : steps) {
            if (step.operation.kind() == Kind.PUT && passes(step, value) && !step.isVetoed(value)) {
                put(step, value, writes);
            }
        }
        for (Step step : steps) {
            if (step.operation.evicts() && !step.operation.early() && passes(step, result)) {
                evict(step, result, writes::evict, writes::evictTag);
            }
        }
    }

    private void put(Step step, @Nullable Object value, PendingWrites writes) {
        Object key = step.key(value);
        Extras extras;
        try {
            extras = plan.isStorable(value) ? plan.valueAnnotations.of(instance, args, value) : null;
        } catch (RuntimeException failure) {
            // The method has changed the row, so the old value must not stay.
            evict(step, value, writes::evict, writes::evictTag);
            throw failure;
        }
        if (extras == null) {
            evict(step, value, writes::evict, writes::evictTag);
            return;
        }
        plan.interceptor.trace.stores(step, key);
        for (int i = 0; i < step.targets.size(); i++) {
            Target target = step.targets.get(i);
            try {
                target.put(key, value, (ours, finalKey, finalValue) -> writes.put(ours, finalKey, finalValue, extras));
            } catch (RuntimeException failure) {
                plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
            }
        }
    }

    private void evict(
            Step step,
            @Nullable Object result,
            BiConsumer<GuardedCache, Invalidation> keys,
            BiConsumer<Freshness, String> tags) {
        if (step.operation.kind() == Kind.EVICT_TAGS) {
            List<String> names = requireNonNullElse(step.tags(ObjectUtils.unwrapOptional(result)), List.of());
            plan.interceptor.managers.get().forEach(manager -> names.forEach(tag -> tags.accept(manager, tag)));
            return;
        }
        Object key = step.operation.key() == null ? null : step.key(result);
        plan.interceptor.trace.evicts(step, key);
        for (int i = 0; i < step.targets.size(); i++) {
            Target target = step.targets.get(i);
            try {
                target.evict(key, step.operation.early(), keys);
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

    /** Evicts from our caches what the call would write after its method, as far as that is known without a result. */
    void evictAhead(PendingWrites writes) {
        evictInstead(writes, List.of());
    }

    /** Like {@link #evictAhead}, where the method has given these values in place of the one that an entry holds. */
    void evictInstead(PendingWrites writes, List<@Nullable Object> values) {
        for (Step planned : steps) {
            Operation operation = planned.operation;
            try {
                // Steps of their own, so that the real write evaluates its key when Spring would.
                if (operation.early() || !new Step(operation, instance, args).mayPass()) {
                    continue;
                }
                if (values.isEmpty() || !operation.keyNeedsResult()) {
                    evictAhead(new Step(operation, instance, args), writes);
                } else {
                    values.forEach(value ->
                            evict(new Step(operation, instance, args), value, writes::evict, writes::evictTag));
                }
            } catch (RuntimeException failure) {
                // It must not replace the method's own outcome. If the method returns, the write itself reports it.
                LogFactory.getLog(CacheWrites.class).debug("Could not evict ahead of " + plan.method, failure);
            }
        }
    }

    private void evictAhead(Step step, PendingWrites writes) {
        if (step.operation.kind() == Kind.EVICT_TAGS && !step.operation.keyNeedsResult()) {
            evict(step, null, writes::evict, writes::evictTag);
        }
        for (Target target : step.targets) {
            if (target.ours() != null && step.operation.keyNeedsResult()) {
                writes.unknownKey(target.guarded());
            } else if (target.ours() != null) {
                target.evict(step.operation.key() == null ? null : step.key(null), false, writes::evict);
            }
        }
    }
}
