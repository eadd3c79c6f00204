package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import dev.lru.core.Lru;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Waiters.Outcome;
import dev.lru.core.load.Failures;
import dev.lru.core.order.EvictionOrder;
import org.jspecify.annotations.Nullable;

/** The turns that begin and end a {@link Load}. A load ends before anybody hears of it, so a retry loads again. */
final class LoadSteps {

    private final Store store;
    private final StoreLock lock;
    private final Timekeeper time;
    private final Settings<?, ?> settings;

    LoadSteps(Store store, StoreLock lock, Timekeeper time, Settings<?, ?> settings) {
        this.store = store;
        this.lock = lock;
        this.time = time;
        this.settings = settings;
    }

    @Nullable
    Object begin(Load load, boolean mayWait) {
        Object found = lock.turn(load.key, slot -> begin(load, visible(load, slot), mayWait));
        if (found == null && load.startNanos != EvictionOrder.UNTIMED) {
            load.startNanos = time.nanos();
        }
        return found;
    }

    private @Nullable Object begin(Load load, int slot, boolean mayWait) {
        Key key = load.key;
        if (store.isLive(slot) && (!store.needsRefresh(slot) || isBackingOff(slot) || isLoading(key))) {
            store.hit(slot, key);
            return store.slots.entry(slot);
        }
        if (slot != 0 && load.acceptsStale && (isBackingOff(slot) || (expiry().hasFailed(slot) && isLoading(key)))) {
            store.miss(slot, key);
            store.counts.staleServed++;
            return store.slots.entry(slot);
        }
        Load running = mayWait && load.audience != null && store.loads.size() > 0 ? awaitable(load) : null;
        if (running != null) {
            running.waiters = running.waiters != null ? running.waiters : new Waiters(running);
            Waiter waiter = new Waiter(load, running.owner, running.waiters, this::countHit);
            running.waiters.add(waiter);
            return waiter;
        }
        store.miss(slot, key);
        store.loads.add(load);
        load.ended = false;
        load.owner.begunLoads++;
        load.startNanos = store.counts.timesNextLoad() ? 0 : EvictionOrder.UNTIMED;
        return null;
    }

    private int visible(Load load, int slot) {
        return slot != 0 && (store.hidesRowless(slot, load.purpose) || load.guard.hides(store.slots.labels(slot)))
                ? 0
                : slot;
    }

    private @Nullable Load awaitable(Load load) {
        return store.loads.find(
                load.key,
                other -> other.audience == load.audience
                        && (other.isExclusive() || !load.isExclusive())
                        && load.guard.mayWaitFor(other.guard));
    }

    private boolean isLoading(Key key) {
        return store.loads.find(key, other -> true) != null;
    }

    private boolean isBackingOff(int slot) {
        return expiry().isBackingOff(slot, store.now());
    }

    private Expiry expiry() {
        return requireNonNull(store.slots.expiry);
    }

    private void countHit() {
        lock.turn(null, slot -> store.counts.hits++);
    }

    long nanosOf(Load load) {
        return load.startNanos == EvictionOrder.UNTIMED
                ? EvictionOrder.UNTIMED
                : (time.nanos() - load.startNanos) / load.owner.begunLoads;
    }

    /** Under the lock, before the write is judged. */
    void confirm(Load load) {
        load.running = store.loads.contains(load);
    }

    /** Under the lock, after the write is judged. */
    void written(Load load, Write write, Guard.Verdict verdict) {
        store.counts.loaded(write.loadNanos(), load.fetched);
        end(load, load.waiters == null || verdict == Guard.Verdict.PRIVATE ? Outcome.NONE : outcomeOf(write, verdict));
    }

    /** A plain caller gets only what could have been a hit for it. */
    private Outcome outcomeOf(Write write, Guard.Verdict verdict) {
        long now = time.nanos();
        boolean current = verdict == Guard.Verdict.CURRENT && store.capacity() > 0 && write.deadline(now) > now;
        return new Outcome(write.entry(now), current, verdict == Guard.Verdict.STALE, null);
    }

    void handOver(Load load, Write write) {
        lock.turn(null, slot -> {
            confirm(load);
            written(load, write, Guard.NONE.judge(write));
            return null;
        });
    }

    @Nullable
    Entry fail(Load load, Throwable failure) {
        // One caller's interrupt says nothing about the source.
        if (Thread.currentThread().isInterrupted() || Failures.stemsFromInterrupt(failure)) {
            abandon(load);
            return null;
        }
        boolean concernsEntry = settings.lifetimes().allowsStandIns() && !(failure instanceof Error);
        boolean isAnswer = concernsEntry && settings.isAnswer(failure);
        Entry old = lock.turn(concernsEntry ? load.key : null, slot -> {
            Entry standIn =
                    visible(load, slot) == 0 || !store.loads.contains(load) ? null : failed(load, slot, isAnswer);
            end(load, new Outcome(standIn, false, false, standIn == null ? failure : null));
            return standIn;
        });
        if (old != null) {
            System.getLogger(Lru.class.getName())
                    .log(System.Logger.Level.DEBUG, "A load failed, and its caller gets the old value", failure);
        }
        return old;
    }

    private @Nullable Entry failed(Load load, int slot, boolean isAnswer) {
        if (isAnswer) {
            store.invalidate(slot, load.key, RemovalReason.EXPIRED);
            return null;
        }
        if (!load.acceptsStale) {
            return null;
        }
        expiry().backOff(slot, store.now());
        store.counts.staleServed++;
        return store.slots.entry(slot);
    }

    void abandon(Load load) {
        lock.turn(null, slot -> end(load, Outcome.NONE));
    }

    void stopSharing(Load load) {
        lock.turn(null, slot -> {
            load.audience = null;
            return release(load, Outcome.NONE);
        });
    }

    private boolean end(Load load, Outcome outcome) {
        store.loads.remove(load);
        load.ended = true;
        return release(load, outcome);
    }

    private boolean release(Load load, Outcome outcome) {
        Waiters waiters = load.waiters;
        if (waiters != null) {
            load.waiters = null;
            store.events.releaseWaiters(() -> waiters.release(outcome));
        }
        return waiters != null;
    }

    /** Runs the action once no other caller waits for the load. It has then ended. */
    void whenDeserted(Load load, Runnable action) {
        Waiters waiters = lock.turn(null, slot -> {
            Waiters present = load.waiters;
            if (present != null && present.size() > 0) {
                return present;
            }
            end(load, Outcome.NONE);
            return null;
        });
        if (waiters == null) {
            action.run();
        } else {
            waiters.whenDeserted(() -> whenDeserted(load, action));
        }
    }
}
