package dev.lru.intercept;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Failures;
import dev.lru.core.load.Pending;
import dev.lru.freshness.CacheView;
import dev.lru.freshness.Extras;
import dev.lru.freshness.Lookup;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** One cache of one {@code @Cacheable} in one call: its lookup, its load and its fill. */
final class CacheRead {

    final Step step;

    /** The call's next read, of this step or a later one. */
    final @Nullable CacheRead next;

    private final Invocation call;
    private final Target target;

    /** Null until the key reaches a cache of ours. */
    private @Nullable Lookup lookup;

    private @Nullable LateAnswer lateAnswer;

    /** The key as a decorator passed it on. */
    private @Nullable Object decoratedKey;

    private int decoratedLookups;
    private boolean decoratedHit;
    private boolean brokenKey;

    CacheRead(Invocation call, Step step, Target target, @Nullable CacheRead next) {
        this.call = call;
        this.step = step;
        this.target = target;
        this.next = next;
    }

    /** A subscription takes the key as its call saw it, since the key object may have been changed. */
    void continueFrom(CacheRead atTheCall) {
        lookup = atTheCall.lookup != null && atTheCall.mayLoad() ? new Lookup(call, atTheCall.lookup) : null;
        decoratedKey = atTheCall.decoratedKey;
        brokenKey = atTheCall.brokenKey;
    }

    boolean endsItsStep() {
        return next == null || next.step != step;
    }

    /** Answers as a step of a {@link Work} does. */
    @Nullable
    Object lookUp(boolean mayWait) {
        Object key = step.key(null);
        try {
            if (call.isSubscription()) {
                // A decorator or another provider is not asked again, since every lookup there counts.
                return lookup == null ? ABSENT : load(lookup, mayWait);
            }
            if (target.direct()) {
                brokenKey = true;
                lookup = lookupIn(target.view(), key);
                brokenKey = false;
                // A hit takes no lock, and the beginning of a load does.
                // A publisher's first look does not answer for a transaction, so it is made again.
                Object held = call.beginsLoads() && step.hasMissedIn(target) ? ABSENT : lookup.hit();
                return held != ABSENT || !call.beginsLoads() ? held : load(lookup, mayWait);
            }
            return target.ours() != null ? lookUpThroughDecorator(key, mayWait) : lookUpInOtherProvider(key);
        } catch (RuntimeException failure) {
            call.plan.errorHandler().handleCacheGetError(failure, target.cache(), key);
            return ABSENT;
        }
    }

    @Nullable
    Object resume(boolean mayWait) {
        return lateAnswer != null
                ? lateAnswer.found.join()
                : decorated(requireNonNull(lookup).resume(mayWait));
    }

    private Lookup lookupIn(CacheView ours, Object key) {
        return new Lookup(call, ours, key, call.plan.isBulk());
    }

    private @Nullable Object load(Lookup missed, boolean mayWait) {
        Plan plan = call.plan;
        // A sync call that cannot be exclusive still has no time limit.
        long maxWait = plan.puts
                ? 0
                : call.exclusive ? Lookup.UNLIMITED : plan.sync ? Lookup.UNLIMITED - 1 : missed.maxWaitNanos();
        return decorated(missed.prepare(maxWait, !plan.writes).lookUp(mayWait));
    }

    /** The load begins once the decorator has returned, so that nobody waits under a lock of the decorator's. */
    private @Nullable Object lookUpThroughDecorator(Object key, boolean mayWait) {
        Object value = target.get(key, finalKey -> {
            if (decoratedLookups++ > 0 && !decoratedHit && lookup != null) {
                lookup.countMiss();
            }
            decoratedKey = finalKey;
            lookup = lookupIn(target.view(), finalKey);
            Object held = lookup.hit();
            decoratedHit = held != ABSENT;
            return lookup.foundNoRow() ? ABSENT : held;
        });
        if (lookup == null || decoratedHit) {
            return lookup != null && lookup.foundNoRow() ? null : value;
        }
        if (value == ABSENT && mayLoad()) {
            return call.beginsLoads() ? load(lookup, mayWait) : ABSENT;
        }
        lookup.countMiss();
        return value;
    }

    /** Not if a decorator turned our entry down, or asked for several. */
    private boolean mayLoad() {
        return target.direct() || (decoratedLookups == 1 && !decoratedHit);
    }

    private @Nullable Object lookUpInOtherProvider(Object key) {
        if (!call.plan.returns.isAsynchronous()) {
            Cache.ValueWrapper wrapper = target.cache().get(key);
            return wrapper == null ? ABSENT : wrapper.get();
        }
        CompletableFuture<?> retrieved = target.cache().retrieve(key);
        if (retrieved == null) {
            return ABSENT;
        }
        lateAnswer = new LateAnswer(retrieved.handle((value, failure) -> {
            if (failure != null) {
                call.plan.errorHandler().handleCacheGetError(Failures.unchecked(failure), target.cache(), key);
            }
            return value == null ? ABSENT : value instanceof Cache.ValueWrapper held ? held.get() : value;
        }));
        return lateAnswer;
    }

    /** A decorator may have changed a value on its way in, so it gets to change the value back, or to refuse it. */
    private @Nullable Object decorated(@Nullable Object found) {
        if (target.direct()
                || found == ABSENT
                || found instanceof Pending
                || requireNonNull(lookup).foundNoRow()) {
            return found;
        }
        try {
            return target.get(step.key(null), finalKey -> found);
        } catch (RuntimeException failure) {
            call.plan.errorHandler().handleCacheGetError(failure, target.cache(), step.key(null));
            return ABSENT;
        }
    }

    void showHitTo(CheckedCall checked, @Nullable Object[] args, @Nullable Object value) {
        if (target.checks() != null && lookup != null && mayBeOurEntry()) {
            checked.found(target.checks(), lookup, args, value);
        }
    }

    /** A decorator may answer from elsewhere, or put several of our entries together. */
    private boolean mayBeOurEntry() {
        return target.direct() || (decoratedLookups == 1 && decoratedHit);
    }

    void fill(@Nullable Object[] args, @Nullable Object value, Extras extras) {
        Object key = step.key(null);
        Object note = target.checks() == null ? null : call.plan.checks().noteOf(target.checks(), args, value);
        try {
            if (target.direct() && lookup != null) {
                fill(lookup, value, extras, note);
            } else if (!brokenKey) {
                // That a key has no row is kept apart from values, so no decorator may turn it into one.
                boolean noRow = value == null && call.plan.isBulk();
                target.put(
                        key,
                        value,
                        (ours, finalKey, finalValue) ->
                                fill(lookupOf(ours, finalKey), noRow ? null : finalValue, extras, note));
            }
        } catch (RuntimeException failure) {
            call.plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
        }
    }

    private static void fill(Lookup missed, @Nullable Object value, Extras extras, @Nullable Object note) {
        missed.noting(note);
        missed.fill(value, extras);
    }

    private Lookup lookupOf(CacheView ours, Object finalKey) {
        return lookup != null && ours == target.ours() && finalKey.equals(decoratedKey)
                ? lookup
                : lookupIn(ours, finalKey);
    }

    /** Where the condition was false, the key was never evaluated, and need not be valid. */
    void passOnIfSkipped() {
        if (target.ours() != null && step.isSkipped()) {
            try {
                call.passOnKey(target.view(), target.direct() ? step.key(null) : null);
            } catch (RuntimeException noKey) {
                call.passOnKey(target.view(), null);
            }
        }
    }

    /** Ends the load. Returns the old value that stands in for the failure, or {@code ABSENT}. */
    @Nullable
    Object standIn(Throwable failure) {
        return lookup == null ? ABSENT : decorated(lookup.standIn(failure));
    }

    void abandon() {
        if (lookup != null) {
            lookup.abandon();
        }
    }
}
