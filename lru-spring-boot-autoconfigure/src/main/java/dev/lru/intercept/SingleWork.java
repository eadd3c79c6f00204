package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Failures;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Waiter;
import dev.lru.freshness.Call;
import dev.lru.freshness.Extras;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.GuardedCache;
import dev.lru.freshness.Lookup;
import dev.lru.freshness.PendingWrites;
import dev.lru.intercept.Operation.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.ObjectUtils;

/** The operations of one call, or of one element of a bulk call, in the order in which Spring applies them. */
final class SingleWork implements Work {

    private final Invocation invocation;
    private final Plan plan;
    private final @Nullable Object[] args;
    private final Step[] steps;
    private @Nullable Call call;

    /** Each step's lookups in its caches, in their order. Only those of ours have one. */
    private final @Nullable Lookup[][] lookups;

    /** For a subscription, the lookups of its call. Their key objects may have been changed since. */
    private Lookup @Nullable [][] atTheCall;

    private @Nullable Lookup waiting;
    private boolean found;
    private boolean completed;

    SingleWork(Invocation invocation, @Nullable Object[] args, Step[] steps) {
        this.invocation = invocation;
        this.args = args;
        this.steps = steps;
        plan = invocation.plan;
        lookups = new Lookup[steps.length][];
    }

    private Call call() {
        return requireNonNull(call);
    }

    @Override
    public void begin(Call call) {
        this.call = call;
        if (plan.writes) {
            call.writes().expect(this::evictAhead);
            evict(true, null);
        }
    }

    @Override
    public SingleWork continueIn(Call subscription) {
        SingleWork next = new SingleWork(invocation, args, steps);
        next.call = subscription;
        next.found = found;
        next.atTheCall = lookups;
        return next;
    }

    @Override
    public Work again() {
        return new SingleWork(invocation, args, steps);
    }

    // Before the method

    @Override
    public @Nullable Object lookUp(Waiting mode) throws Throwable {
        if (found) {
            return ABSENT;
        }
        // Only the first lookup waits: a caller that holds one load while it waits for another could close a cycle.
        Waiting next = plan.puts && mode != Waiting.NO_LOAD ? Waiting.NEVER : mode;
        for (int i = 0; i < steps.length; i++) {
            Step step = steps[i];
            if (step.operation.kind() != Kind.CACHEABLE || !passes(step, null)) {
                continue;
            }
            Object key = step.key(null);
            lookups[i] = new Lookup[step.targets.size()];
            for (int cache = 0; cache < step.targets.size(); cache++) {
                Object value = lookUp(i, cache, key, next);
                if (value instanceof Waiter || value instanceof LateAnswer) {
                    return value;
                }
                if (value != ABSENT) {
                    plan.interceptor.trace.lookedUp(step, key, true);
                    return found(value);
                }
                next = mode == Waiting.NO_LOAD ? mode : Waiting.NEVER;
            }
            if (mode != Waiting.NO_LOAD) {
                plan.interceptor.trace.lookedUp(step, key, false);
            }
        }
        return ABSENT;
    }

    private @Nullable Object lookUp(int step, int index, Object key, Waiting mode) throws Throwable {
        Target target = steps[step].targets.get(index);
        try {
            if (!target.direct()) {
                // A subscription does not ask again, since every lookup there counts.
                return call().isSubscription() ? ABSENT : lookUpThroughInterface(target, key);
            }
            Lookup lookup = lookupOf(step, index, key);
            if (lookup == null) {
                return ABSENT;
            }
            Entry entry = mode == Waiting.NO_LOAD ? lookup.hit() : lookup.own();
            return entry != null ? entry.value() : mode == Waiting.NO_LOAD ? ABSENT : beginLoad(lookup, mode);
        } catch (RuntimeException failure) {
            plan.errorHandler().handleCacheGetError(failure, target.cache(), key);
            return ABSENT;
        }
    }

    /** Null in a subscription whose call could not look the key up. */
    private @Nullable Lookup lookupOf(int step, int index, Object key) {
        Lookup earlier = atTheCall == null || atTheCall[step] == null ? null : atTheCall[step][index];
        Lookup lookup = atTheCall == null
                ? call().lookUp(steps[step].targets.get(index).guarded(), key)
                : earlier == null ? null : call().lookUpAgain(earlier);
        lookups[step][index] = lookup;
        return lookup;
    }

    private @Nullable Object beginLoad(Lookup lookup, Waiting mode) throws Throwable {
        Load load = lookup.prepare(plan.puts ? 0 : plan.sync ? Load.UNLIMITED - 1 : lookup.maxWaitNanos());
        if (plan.writes) {
            load.refuseStale();
        }
        Object begun = mode == Waiting.BLOCK ? load.beginOrWait() : load.begin(mode == Waiting.DEFER);
        if (begun == null) {
            lookup.run();
            return ABSENT;
        }
        waiting = lookup;
        return begun instanceof Entry entry ? lookup.use(entry) : begun;
    }

    /** Goes on after a {@link Waiter}, with what that gave. Returns the value, or {@code ABSENT} once its own load runs. */
    @Nullable
    Object resume(@Nullable Entry shared) throws Throwable {
        return shared == null
                ? lookUp(Waiting.NEVER)
                : found(requireNonNull(waiting).use(shared));
    }

    private @Nullable Object lookUpThroughInterface(Target target, Object key) {
        if (target.ours() != null || (plan.returns != Returns.FUTURE && plan.returns != Returns.REACTIVE)) {
            Cache.ValueWrapper wrapper = target.cache().get(key);

            return wrapper == null ? ABSENT : wrapper.get();
        }
        CompletableFuture<?> retrieved = target.cache().retrieve(key);
        return retrieved == null
                ? ABSENT
                : new LateAnswer(retrieved.handle((value, failure) -> {
                    if (failure != null) {
                        plan.errorHandler().handleCacheGetError(Failures.unchecked(failure), target.cache(), key);
                    }
                    return value == null
                            ? ABSENT
                            : found(value instanceof Cache.ValueWrapper held ? held.get() : value);
                }));
    }

    /** A hit spares the method, unless a put needs it to run. */
    private @Nullable Object found(@Nullable Object value) {
        found = true;
        giveUpLoads();
        for (Step step : steps) {
            if (step.operation.kind() == Kind.PUT && step.mayPass()) {
                return ABSENT;
            }
        }
        return value;
    }

    private void giveUpLoads() {
        for (Lookup[] ofStep : lookups) {
            for (int i = 0; ofStep != null && i < ofStep.length; i++) {
                if (ofStep[i] != null) {
                    ofStep[i].abandon();
                }
            }
        }
    }

    @Override
    public @Nullable Object proceed() throws Throwable {
        return call().run(invocation::proceed);
    }

    // After the method

    /** Spring evaluates a put's condition now, on the caller's thread. */
    @Override
    public void awaits(Object result) {
        for (Step step : steps) {
            if (step.operation.kind() == Kind.PUT) {
                step.passes(result);
            }
        }
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        completed = true;
        if (plan.writes) {
            call().writes().methodEnded();
        }
        Object value = invocation.isAsynchronous() ? result : ObjectUtils.unwrapOptional(result);
        for (int i = 0; i < steps.length && !found; i++) {
            if (steps[i].operation.kind() == Kind.CACHEABLE && steps[i].passes(null) && !steps[i].isVetoed(value)) {
                fill(i, value);
            }
        }
        if (plan.writes) {
            for (Step step : steps) {
                if (step.operation.kind() == Kind.PUT && passes(step, value) && !step.isVetoed(value)) {
                    put(step, value);
                }
            }
            evict(false, result);
        }
        // A value that was not stored leaves its load running, and other callers waiting.
        giveUpLoads();
        return result;
    }

    /** Makes the evicts of an element that was a hit. */
    void completeIfFound(@Nullable Object value) {
        if (!completed) {
            complete(value);
        }
    }

    /** The method ran, but nothing tells this element's value. So it is not stored, and what would be put is evicted. */
    void completeWithoutValue() {
        completed = true;
        giveUpLoads();
        if (plan.writes) {
            call().writes().methodEnded();
            evictAhead(call().writes());
        }
    }

    /** Takes over the misses of a subscription's call, with no second look and no load that others could wait for. */
    void countMisses() {
        for (int i = 0; atTheCall != null && i < steps.length; i++) {
            lookups[i] = atTheCall[i] == null ? null : new Lookup[atTheCall[i].length];
            for (int cache = 0; lookups[i] != null && cache < lookups[i].length; cache++) {
                Lookup lookup = lookupOf(i, cache, steps[i].key(null));
                if (lookup != null) {
                    lookup.countMiss();
                }
            }
        }
    }

    private void fill(int index, @Nullable Object value) {
        if (!plan.isStorable(value)) {
            return;
        }
        Step step = steps[index];
        Object key = step.key(null);
        Extras extras = plan.valueAnnotations.of(invocation.target, args, value);
        plan.interceptor.trace.stores(step, key);
        for (int cache = 0; cache < step.targets.size(); cache++) {
            Target target = step.targets.get(cache);
            Lookup lookup = lookups[index] == null ? null : lookups[index][cache];
            try {
                if (lookup != null) {
                    lookup.fill(value, extras);
                } else if (!target.direct() || lookups[index] == null) {
                    target.put(
                            key,
                            value,
                            (ours, finalKey, finalValue) ->
                                    call().lookUp(ours, finalKey).fill(finalValue, extras));
                }
            } catch (RuntimeException failure) {
                plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
            }
        }
    }

    private void put(Step step, @Nullable Object value) {
        Object key = step.key(value);
        PendingWrites writes = call().writes();
        Extras extras;
        try {
            extras = plan.isStorable(value) ? plan.valueAnnotations.of(invocation.target, args, value) : null;
        } catch (RuntimeException failure) {
            // The method has changed the row, so the old value must not stay.
            evict(step, key, writes::evict);
            throw failure;
        }
        if (extras == null) {
            evict(step, key, writes::evict);
            return;
        }
        plan.interceptor.trace.stores(step, key);
        for (Target target : step.targets) {
            try {
                target.put(key, value, (ours, finalKey, finalValue) -> writes.put(ours, finalKey, finalValue, extras));
            } catch (RuntimeException failure) {
                plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
            }
        }
    }

    private void evict(boolean early, @Nullable Object result) {
        PendingWrites writes = call().writes();
        for (Step step : steps) {
            Kind kind = step.operation.kind();
            if ((kind != Kind.EVICT && kind != Kind.EVICT_TAGS)
                    || step.operation.early() != early
                    || !passes(step, result)) {
                continue;
            }
            if (kind == Kind.EVICT_TAGS) {
                evictTags(
                        step.tags(ObjectUtils.unwrapOptional(result)),
                        early ? writes::evictTagEarly : writes::evictTag);
            } else {
                evict(
                        step,
                        step.operation.key() == null ? null : step.key(result),
                        early ? this::evictEarly : writes::evict);
            }
        }
    }

    /** An early evict beside a {@code @Cacheable} on the same cache only forces a load, which a repeat would void. */
    private void evictEarly(GuardedCache cache, Invalidation invalidation) {
        boolean reloads = Arrays.stream(steps)
                .filter(step -> step.operation.kind() == Kind.CACHEABLE)
                .flatMap(step -> step.targets.stream())
                .anyMatch(target -> target.ours() == cache);
        if (reloads) {
            call().writes().evict(cache, invalidation);
        } else {
            call().writes().evictEarly(cache, invalidation);
        }
    }

    private void evict(Step step, @Nullable Object key, BiConsumer<GuardedCache, Invalidation> action) {
        plan.interceptor.trace.evicts(step, key);
        for (Target target : step.targets) {
            try {
                target.evict(key, step.operation.early(), action);
            } catch (RuntimeException failure) {
                if (key == null) {
                    plan.errorHandler().handleCacheClearError(failure, target.cache());
                } else {
                    plan.errorHandler().handleCacheEvictError(failure, target.cache(), key);
                }
            }
        }
    }

    private void evictTags(List<String> tags, BiConsumer<Freshness, String> action) {
        plan.interceptor.managers.get().forEach(manager -> tags.forEach(tag -> action.accept(manager, tag)));
    }

    private boolean passes(Step step, @Nullable Object result) {
        boolean passing = step.passes(result);
        if (!passing) {
            plan.interceptor.trace.skips(step);
        }
        return passing;
    }

    // Without a result

    @Override
    public @Nullable Object standIn(Throwable failure) {
        Object old = ABSENT;
        for (Lookup[] ofStep : lookups) {
            for (int i = 0; ofStep != null && i < ofStep.length && old == ABSENT; i++) {
                Entry entry = ofStep[i] == null ? null : ofStep[i].fail(failure);
                old = entry == null ? ABSENT : entry.value();
            }
        }
        return old;
    }

    /** Evicts from our caches what the call would write after its method, as far as that is known without a result. */
    void evictAhead(PendingWrites writes) {
        for (Step planned : steps) {
            if (planned.operation.early()) {
                continue;
            }
            try {
                // A step of its own, so that the real write evaluates its key when Spring would.
                evictAhead(new Step(planned.operation, invocation.target, args), writes);
            } catch (RuntimeException failure) {
                // It must not replace the method's own outcome. If the method returns, the write itself reports it.
                LogFactory.getLog(SingleWork.class).debug("Could not evict ahead of " + plan.method, failure);
            }
        }
    }

    private void evictAhead(Step step, PendingWrites writes) {
        Expression key = step.operation.key();
        if (!step.mayPass()) {
            return;
        }
        if (step.operation.kind() == Kind.EVICT_TAGS) {
            evictTags(requireNonNull(key).needsResult() ? List.of() : step.tags(null), writes::evictTag);
            return;
        }
        for (Target target : step.targets) {
            if (target.ours() != null && key != null && key.needsResult()) {
                writes.unknownKey(target.guarded());
            } else if (target.ours() != null) {
                target.evict(key == null ? null : step.key(null), false, writes::evict);
            }
        }
    }
}
