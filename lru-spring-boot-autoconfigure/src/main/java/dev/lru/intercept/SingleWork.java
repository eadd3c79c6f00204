package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Waiter;
import dev.lru.freshness.Call;
import dev.lru.freshness.Extras;
import dev.lru.intercept.Operation.Kind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The operations of one call, or of one element of a bulk call, in the order in which Spring applies them. */
final class SingleWork implements Work {

    private final Invocation invocation;
    private final Plan plan;
    private final @Nullable Object[] args;
    private final Step[] steps;

    /** The first of a chain that has one for each cache of each step that reads. */
    private @Nullable CacheRead reads;

    private @Nullable Call call;
    private @Nullable CacheRead waiting;
    private boolean found;
    private boolean completed;

    SingleWork(Invocation invocation, @Nullable Object[] args, Step[] steps) {
        this.invocation = invocation;
        this.args = args;
        this.steps = steps;
        plan = invocation.plan;
    }

    private Call call() {
        return requireNonNull(call);
    }

    CacheWrites writes() {
        return new CacheWrites(invocation, args, steps);
    }

    @Override
    public void begin(Call call) {
        this.call = call;
        for (int i = steps.length - 1; i >= 0; i--) {
            List<Target> targets = steps[i].targets;
            for (int cache = targets.size() - 1; cache >= 0 && steps[i].operation.kind() == Kind.CACHEABLE; cache--) {
                reads = new CacheRead(plan, call, steps[i], targets.get(cache), reads);
            }
        }
        if (plan.writes) {
            CacheWrites writes = writes();
            call.writes().expect(writes::evictAhead);
            writes.beforeMethod(call.writes());
        }
    }

    @Override
    public SingleWork continueIn(Call subscription) {
        SingleWork next = new SingleWork(invocation, args, steps);
        next.call = subscription;
        next.found = found;
        next.reads = reads == null ? null : reads.continueIn(subscription);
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
        for (CacheRead read = reads; read != null; read = read.next) {
            Step step = read.step;
            if (!step.passes(null)) {
                if (read.endsItsStep()) {
                    plan.interceptor.trace.skips(step);
                }
                continue;
            }
            Object key = step.key(null);
            Object value = read.lookUp(key, next);
            if (value instanceof Waiter) {
                waiting = read;
                return value;
            }
            if (value instanceof LateAnswer late) {
                return new LateAnswer(late.found().thenApply(answer -> answer == ABSENT ? ABSENT : found(answer)));
            }
            if (value != ABSENT) {
                plan.interceptor.trace.lookedUp(step, key, true);
                return found(value);
            }
            if (mode != Waiting.NO_LOAD) {
                next = Waiting.NEVER;
                if (read.endsItsStep()) {
                    plan.interceptor.trace.lookedUp(step, key, false);
                }
            }
        }
        return ABSENT;
    }

    @Override
    public @Nullable Object resume(@Nullable Entry shared) throws Throwable {
        Object value = shared == null ? ABSENT : requireNonNull(waiting).use(shared);
        return value == ABSENT ? lookUp(Waiting.NEVER) : found(value);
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
        for (CacheRead read = reads; read != null; read = read.next) {
            read.abandon();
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
        for (CacheRead read = found ? null : reads; read != null; ) {
            read = fillStep(read, value);
        }
        if (plan.writes) {
            writes().afterMethod(call().writes(), result, value);
        }
        // A value that was not stored leaves its load running, and other callers waiting.
        giveUpLoads();
        return result;
    }

    /** Fills the caches of this read's step, and returns the next step's first read. */
    private @Nullable CacheRead fillStep(CacheRead first, @Nullable Object value) {
        Step step = first.step;
        Extras extras = step.passes(null) ? extrasIfStored(step, value) : null;
        CacheRead read = first;
        for (; read != null && read.step == step; read = read.next) {
            if (extras != null) {
                read.fill(step.key(null), value, extras);
            }
        }
        return read;
    }

    private @Nullable Extras extrasIfStored(Step step, @Nullable Object value) {
        if (step.isVetoed(value) || !plan.isStorable(value)) {
            passOnTags(value);
            return null;
        }
        Object key = step.key(null);
        Extras extras = plan.valueAnnotations.of(invocation.target, args, value);
        plan.interceptor.trace.stores(step, key);
        return extras;
    }

    /** What is computed from a result goes with its tags, as it does with its key, even if the result is not stored. */
    private void passOnTags(@Nullable Object value) {
        if (!plan.valueAnnotations.tags().isEmpty()) {
            call().passOnTags(() -> plan.valueAnnotations.tagsOfUnstored(invocation.target, args, value));
        }
    }

    /** Makes the evicts of an element that was a hit. */
    void completeIfFound(@Nullable Object value) {
        if (!completed) {
            complete(value);
        }
    }

    /** The method ran, but gave this element no one value. So nothing is stored, and what would be put is evicted. */
    void completeWithout(List<@Nullable Object> values) {
        completed = true;
        giveUpLoads();
        if (plan.reads && !found) {
            (values.isEmpty() ? Arrays.asList((Object) null) : values).forEach(this::passOnTags);
        }
        if (plan.writes) {
            call().writes().methodEnded();
            writes().evictInstead(call().writes(), values);
        }
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        for (CacheRead read = reads; read != null; read = read.next) {
            Object old = read.standIn(failure);
            if (old != ABSENT) {
                return old;
            }
        }
        return ABSENT;
    }
}
