package dev.lru.core.internal;

import dev.lru.core.internal.order.EvictionOrder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One caller's load of one key. It begins with a second look, which may find a value or another caller's load to wait
 * for. Otherwise it runs, until it is written, fails or is abandoned. A write of its key meanwhile voids it.
 */
public final class Load {

    /** The audience of a load that reads only committed data. */
    public static final Object EVERYONE = new Object();

    /** The wait of a caller that wants one load for each key whatever happens, and shares that load's failure. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The load whose loader this thread is in. An array pins no class loader. */
    private static final ThreadLocal<@Nullable Object[]> CURRENT = ThreadLocal.withInitial(() -> new Object[1]);

    /** Whoever runs some loads. */
    public static class Owner {

        /**
         * Set, with no call, when the owner leaves by an exception. After a stack overflow it may have had no room to
         * end its loads, and their waiters would never hear.
         */
        public volatile boolean failed;

        /** The future that the loader returned, if it returns one. */
        volatile @Nullable Future<?> source;

        /** Whether its results may be out of date already, so that no more callers should join it. Runs under the lock. */
        protected boolean isOutdated() {
            return false;
        }

        /** What its loader, or one that this needs, is waiting for. */
        volatile @Nullable Set<Wait> waits;
    }

    final Owner owner;

    final Key key;
    private final LoadSteps steps;

    /** The load that needs this one's result. */
    @Nullable
    Load parent;

    @Nullable
    Object audience = EVERYONE;

    long maxWaitNanos = UNLIMITED;
    int batchSize = 1;

    @Nullable
    Predicate<long[]> hiddenLabels;

    boolean acceptsStale = true;

    /** Guarded by the engine's lock, as are the next four. */
    boolean running;

    boolean ended = true;
    long startNanos = EvictionOrder.UNTIMED;

    @Nullable
    Load next;

    @Nullable
    Waiters waiters;

    /** The load that gives this caller its result: this one, or the one that it waits for. */
    Load source = this;

    boolean gotStaleEntry;

    Load(Key key, Owner owner, LoadSteps steps) {
        this.owner = owner;
        this.key = key;
        this.steps = steps;
        parent = current();
    }

    /** The load whose loader this thread is in, if any. */
    public static @Nullable Load current() {
        return (Load) CURRENT.get()[0];
    }

    /** Whether the load that this caller waited for gave it an entry from which nothing may be stored. */
    public boolean gotStaleEntry() {
        return gotStaleEntry;
    }

    public Key key() {
        return key;
    }

    /** Says which load needs this one, where that does not run on this thread. */
    public void neededBy(@Nullable Load other) {
        if (other != null) {
            parent = other;
        }
    }

    /**
     * Says that another load waits for this caller's result, which it did not when this one began.
     *
     * @throws IllegalStateException if that closes a cycle
     */
    public void awaitedBy(Load other, CompletableFuture<?> result) {
        Wait wait = new Wait(other, source, true, result);
        wait.enter();
        Futures.whenDone(result, wait::leave);
    }

    /** Callers share a load only with those of the same audience. With none, this one neither waits nor is waited for. */
    public void shareWith(@Nullable Object audience, long maxWaitNanos) {
        this.audience = maxWaitNanos == 0 ? null : audience;
        this.maxWaitNanos = maxWaitNanos;
    }

    /**
     * An entry whose labels pass the test is out of date for this caller, so it is neither a hit nor a stand-in. The
     * test runs under the lock.
     */
    public void hide(Predicate<long[]> labels) {
        hiddenLabels = labels;
    }

    /** The loader changes data, so its failure must not be hidden. */
    public void refuseStale() {
        acceptsStale = false;
    }

    boolean isExclusive() {
        return maxWaitNanos == UNLIMITED;
    }

    /** Counts the lookup. Returns an {@link Entry}, a {@link Waiter} if it may wait, or null if this load now runs. */
    public @Nullable Object begin(boolean mayWait) {
        return steps.begin(this, mayWait);
    }

    /** Begins, and blocks for another caller's load. Returns null if this load now runs. Throws a shared failure. */
    public @Nullable Entry beginOrWait() throws Throwable {
        Object found = begin(true);
        while (found instanceof Waiter waiter) {
            Entry shared = waiter.await();
            found = shared != null ? shared : begin(isExclusive());
        }
        return (Entry) found;
    }

    /** Runs the loader, so that the loads which it begins know who needs them. */
    public @Nullable Object run(Loader.Body body) throws Throwable {
        @Nullable Object[] current = CURRENT.get();
        Object outer = current[0];
        current[0] = this;
        try {
            return body.run();
        } finally {
            current[0] = outer;
        }
    }

    /** Runs one loader for all these loads of one owner. They share its time. */
    public static @Nullable Object runTogether(List<Load> loads, Loader.Body body) throws Throwable {
        loads.forEach(load -> load.batchSize = loads.size());
        return loads.isEmpty() ? body.run() : loads.get(0).run(body);
    }

    void whenDeserted(Runnable action) {
        steps.whenDeserted(this, action);
    }

    /** Ends the load. Returns the old entry that stands in for the failure, or null. */
    public @Nullable Entry fail(Throwable failure) {
        return steps.fail(this, failure);
    }

    /** Ends the load with a value that only its own audience may see, and that is not stored. */
    public void handOver(Write write) {
        steps.handOver(this, write);
    }

    /** Ends the load, if it has not ended. Its waiters load for themselves. */
    public void abandon() {
        steps.abandon(this);
    }

    /** The load goes on, but its waiters load for themselves, and no others come. */
    public void stopSharing() {
        steps.stopSharing(this);
    }
}
