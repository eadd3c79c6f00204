package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Pending;
import dev.lru.freshness.Extras;
import dev.lru.intercept.Operation.Kind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** The operations of one call, or of one element of a bulk call, in the order in which Spring applies them. */
final class SingleWork implements CallWork {

    private final Invocation call;
    private final Plan plan;
    private final @Nullable Object[] args;
    private final Step[] steps;

    /** The first of a chain that has one for each cache of each step that reads. */
    private @Nullable CacheRead reads;

    private @Nullable CacheRead waiting;
    private boolean found;
    private boolean completed;

    SingleWork(Invocation call, @Nullable Object[] args, Step[] steps) {
        this.call = call;
        this.args = args;
        this.steps = steps;
        plan = call.plan;
        for (int i = steps.length - 1; i >= 0; i--) {
            List<Target> targets = steps[i].targets;
            for (int cache = targets.size() - 1; cache >= 0 && steps[i].operation.kind() == Kind.CACHEABLE; cache--) {
                reads = new CacheRead(call, steps[i], targets.get(cache), reads);
            }
        }
    }

    CacheWrites writes() {
        return new CacheWrites(call, args, steps);
    }

    @Override
    public SingleWork continueIn(Invocation next) {
        SingleWork work = new SingleWork(next, args, steps);
        if (next.isSubscription()) {
            work.found = found;
            for (CacheRead read = reads, copy = work.reads;
                    read != null && copy != null;
                    read = read.next, copy = copy.next) {
                copy.continueFrom(read);
            }
        }
        return work;
    }

    // Before the method

    @Override
    public @Nullable Object lookUp(boolean mayWait) {
        evictEarly();
        return lookUpKeys(mayWait);
    }

    void evictEarly() {
        if (plan.writes && !call.isSubscription()) {
            writes().beforeMethod();
        }
    }

    @Nullable
    Object lookUpKeys(boolean mayWait) {
        return found ? ABSENT : lookUpFrom(reads, mayWait && !plan.puts);
    }

    /** Only the first lookup waits: a caller that holds one load while it waits for another could close a cycle. */
    private @Nullable Object lookUpFrom(@Nullable CacheRead first, boolean mayWait) {
        for (CacheRead read = first; read != null; read = read.next) {
            if (read.step.passes(null)) {
                return goOn(read, read.lookUp(mayWait));
            }
            if (read.endsItsStep()) {
                plan.interceptor.trace.skips(read.step);
            }
        }
        return ABSENT;
    }

    @Override
    public @Nullable Object resume(boolean mayWait) {
        CacheRead read = requireNonNull(waiting);
        return goOn(read, read.resume(mayWait));
    }

    private @Nullable Object goOn(CacheRead read, @Nullable Object value) {
        if (value instanceof Pending) {
            waiting = read;
            return value;
        }
        if (value != ABSENT || (call.beginsLoads() && read.endsItsStep())) {
            plan.interceptor.trace.lookedUp(read.step, read.step.key(null), value != ABSENT);
        }
        if (value != ABSENT && call.checked != null) {
            read.showHitTo(call.checked, args, value);
        }
        return value != ABSENT ? found(value) : lookUpFrom(read.next, false);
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
        return plan.returns == Returns.OPTIONAL ? plan.returns.shape(value) : value;
    }

    private void giveUpLoads() {
        for (CacheRead read = reads; read != null; read = read.next) {
            read.abandon();
        }
    }

    @Override
    public @Nullable Object run() throws Throwable {
        return call.proceed();
    }

    // After the method

    @Override
    public void evictAhead() {
        writes().evictInstead(List.of());
    }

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
    public boolean isBypassed() {
        return !plan.writes && Arrays.stream(steps).noneMatch(step -> step.passes(null));
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        completed = true;
        Object value = call.isAsynchronous() ? result : ObjectUtils.unwrapOptional(result);
        for (CacheRead read = found ? null : reads; read != null; ) {
            read = fillStep(read, value);
        }
        if (plan.writes) {
            writes().afterMethod(result, value);
        }
        // A value that was not stored leaves its load running, and other callers waiting.
        giveUpLoads();
        return result;
    }

    /** Fills the caches of this read's step, and returns the next step's first read. */
    private @Nullable CacheRead fillStep(CacheRead first, @Nullable Object value) {
        Step step = first.step;
        Extras extras = null;
        if (step.passes(null) && !step.isVetoed(value) && plan.isStorable(value)) {
            extras = plan.valueAnnotations.of(call.target, args, value);
            plan.interceptor.trace.stores(step, step.key(null));
        } else {
            passOnUnstored(value);
        }
        CacheRead read = first;
        for (; read != null && read.step == step; read = read.next) {
            if (extras != null) {
                read.fill(args, value, extras);
            }
        }
        return read;
    }

    /** Rule 15: what is computed from a result goes with that result's keys and tags, even if the result is not stored. */
    private void passOnUnstored(@Nullable Object value) {
        if (reads != null && call.isRead()) {
            plan.valueAnnotations.passOnTags(call, args, value);
            for (CacheRead read = reads; read != null; read = read.next) {
                read.passOnIfSkipped();
            }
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
        if (!found) {
            (values.isEmpty() ? Arrays.asList((Object) null) : values).forEach(this::passOnUnstored);
        }
        if (plan.writes) {
            writes().evictInstead(values);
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
        if (!found) {
            passOnUnstored(null);
        }
        return ABSENT;
    }
}
