package dev.lru.intercept;

import static dev.lru.core.internal.Entries.ABSENT;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Failures;
import dev.lru.core.internal.Load;
import dev.lru.freshness.Call;
import dev.lru.freshness.Extras;
import dev.lru.freshness.GuardedCache;
import dev.lru.freshness.Lookup;
import dev.lru.intercept.Work.LateAnswer;
import dev.lru.intercept.Work.Waiting;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** One cache of one {@code @Cacheable} in one call: its lookup, its load and its fill. */
final class CacheRead {

    private final Plan plan;
    private final Call call;
    final Step step;
    private final Target target;

    /** The call's next read, of this step or a later one. */
    final @Nullable CacheRead next;

    /** Null until the key reaches a cache of ours. */
    private @Nullable Lookup lookup;

    /** For a subscription, the lookup of its call. The key object may have been changed since. */
    private @Nullable Lookup atTheCall;

    /** The key as a decorator passed it on. */
    private @Nullable Object decoratedKey;

    private int decoratedLookups;
    private boolean decoratedHit;
    private boolean brokenKey;

    CacheRead(Plan plan, Call call, Step step, Target target, @Nullable CacheRead next) {
        this.next = next;
        this.plan = plan;
        this.call = call;
        this.step = step;
        this.target = target;
    }

    /** This read and those after it, for a subscription. */
    CacheRead continueIn(Call subscription) {
        CacheRead copy =
                new CacheRead(plan, subscription, step, target, next == null ? null : next.continueIn(subscription));
        copy.atTheCall = mayLoad() ? lookup : null;
        copy.decoratedKey = decoratedKey;
        copy.brokenKey = brokenKey;
        return copy;
    }

    boolean endsItsStep() {
        return next == null || next.step != step;
    }

    /** Answers as {@link Work#lookUp} does. */
    @Nullable
    Object lookUp(Object key, Waiting mode) throws Throwable {
        try {
            if (call.isSubscription()) {
                // A decorator or another provider is not asked again, since every lookup there counts.
                return atTheCall == null ? ABSENT : ownOrLoad(call.lookUpAgain(atTheCall), mode);
            }
            if (target.direct()) {
                brokenKey = true;
                Lookup made = call.lookUp(target.guarded(), key);
                brokenKey = false;
                // A hit takes no lock, and the beginning of a load does.
                // A publisher's first look does not answer for a transaction, so it is made again.
                Object held = mode == Waiting.NO_LOAD || !step.hasMissedIn(target) ? hit(made) : ABSENT;
                return held != ABSENT || mode == Waiting.NO_LOAD ? held : ownOrLoad(made, mode);
            }
            return target.ours() != null ? lookUpThroughDecorator(key, mode) : lookUpInOtherProvider(key);
        } catch (RuntimeException failure) {
            plan.errorHandler().handleCacheGetError(failure, target.cache(), key);
            return ABSENT;
        }
    }

    private @Nullable Object hit(Lookup made) {
        lookup = made;
        Entry entry = made.hit();
        return entry == null ? ABSENT : entry.value();
    }

    private @Nullable Object ownOrLoad(Lookup made, Waiting mode) throws Throwable {
        lookup = made;
        Entry own = made.own();
        if (own != null) {
            return valueOf(own);
        }
        Load load = made.prepare(plan.puts ? 0 : plan.sync ? Load.UNLIMITED - 1 : made.maxWaitNanos());
        if (plan.writes) {
            load.refuseStale();
        }
        Object begun = mode == Waiting.BLOCK ? load.beginOrWait() : load.begin(mode == Waiting.DEFER);
        if (begun == null) {
            made.run();
            return ABSENT;
        }
        return begun instanceof Entry entry ? use(entry) : begun;
    }

    /** The load begins once the decorator has returned, so that nobody waits under a lock of its own. */
    private @Nullable Object lookUpThroughDecorator(Object key, Waiting mode) throws Throwable {
        decoratedLookups = 0;
        Object value = target.get(key, finalKey -> {
            if (decoratedLookups++ > 0 && !decoratedHit && lookup != null) {
                lookup.countMiss();
            }
            decoratedKey = finalKey;
            Object held = hit(call.lookUp(target.guarded(), finalKey));
            decoratedHit = held != ABSENT;
            return held;
        });
        if (lookup == null || decoratedLookups == 0 || decoratedHit) {
            return value;
        }
        if (value == ABSENT && mayLoad()) {
            return mode == Waiting.NO_LOAD ? ABSENT : ownOrLoad(lookup, mode);
        }
        lookup.countMiss();
        return value;
    }

    /** Not if a decorator turned our entry down, or asked for several. */
    private boolean mayLoad() {
        return target.direct() || (decoratedLookups == 1 && !decoratedHit);
    }

    private @Nullable Object lookUpInOtherProvider(Object key) {
        if (plan.returns != Returns.FUTURE && plan.returns != Returns.REACTIVE) {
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
                    return value == null ? ABSENT : value instanceof Cache.ValueWrapper held ? held.get() : value;
                }));
    }

    /** Takes an entry in place of the call's own load. Returns its value, or {@code ABSENT} if a decorator refuses it. */
    @Nullable
    Object use(Entry entry) {
        if (lookup != null) {
            lookup.use(entry);
        }
        return valueOf(entry);
    }

    /** A decorator may have changed the value on its way in, so it gets to change it back. */
    private @Nullable Object valueOf(Entry entry) {
        if (target.direct()) {
            return entry.value();
        }
        try {
            return target.get(step.key(null), finalKey -> entry.value());
        } catch (RuntimeException failure) {
            plan.errorHandler().handleCacheGetError(failure, target.cache(), step.key(null));
            return ABSENT;
        }
    }

    void fill(Object key, @Nullable Object value, Extras extras) {
        try {
            if (target.direct() && lookup != null) {
                lookup.fill(value, extras);
            } else if (!brokenKey) {
                target.put(
                        key,
                        value,
                        (ours, finalKey, finalValue) -> lookupOf(ours, finalKey).fill(finalValue, extras));
            }
        } catch (RuntimeException failure) {
            plan.errorHandler().handleCachePutError(failure, target.cache(), key, value);
        }
    }

    private Lookup lookupOf(GuardedCache ours, Object finalKey) {
        return lookup != null && ours == target.ours() && finalKey.equals(decoratedKey)
                ? lookup
                : call.lookUp(ours, finalKey);
    }

    /** Ends the load. Returns the old value that stands in for the failure, or {@code ABSENT}. */
    @Nullable
    Object standIn(Throwable failure) {
        Entry old = lookup == null ? null : lookup.fail(failure);
        return old == null ? ABSENT : valueOf(old);
    }

    void abandon() {
        if (lookup != null) {
            lookup.abandon();
        }
    }
}
