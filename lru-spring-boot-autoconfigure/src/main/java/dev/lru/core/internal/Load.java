package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Work;
import dev.lru.core.order.EvictionOrder;
import org.jspecify.annotations.Nullable;

/**
 * One caller's load of one key. It begins with a second look, which may find a value or another caller's load to wait
 * for. Otherwise it runs, until it is written, fails or is abandoned. After a write of its key nobody joins it.
 */
public final class Load implements Work {

    /** The audience of a load that reads only committed data. */
    public static final Object EVERYONE = new Object();

    /** The wait of a caller that wants one load for each key whatever happens, and shares that load's failure. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    final Key key;
    final LoadOwner owner;
    final Guard guard;
    final Purpose purpose;

    /** The owner's load before this one. */
    final @Nullable Load previous;

    private final Entries entries;

    @Nullable
    Object audience = EVERYONE;

    long maxWaitNanos = UNLIMITED;
    boolean acceptsStale = true;

    /** Guarded by the engine's lock, as are the next five. */
    boolean running;

    boolean fetched;
    boolean ended = true;
    long startNanos = EvictionOrder.UNTIMED;

    @Nullable
    Load next;

    @Nullable
    Waiters waiters;

    private @Nullable Waiter waiter;
    private @Nullable Entry found;

    Load(Entries entries, Key key, Purpose purpose, LoadOwner owner, Guard guard) {
        this.entries = entries;
        this.key = key;
        this.purpose = purpose;
        this.owner = owner;
        this.guard = guard;
        previous = owner.lastLoad;
        owner.lastLoad = this;
    }

    /** Callers share a load only with those of the same audience. */
    public void shareWith(Object audience, long maxWaitNanos) {
        this.audience = maxWaitNanos == 0 ? null : audience;
        this.maxWaitNanos = maxWaitNanos;
    }

    /** The method changes data, so its failure must not be hidden. */
    public void refuseStale() {
        acceptsStale = false;
    }

    boolean isExclusive() {
        return maxWaitNanos == UNLIMITED;
    }

    /** The owner whose method gives this caller its result. */
    LoadOwner provider() {
        return waiter == null ? owner : waiter.awaited;
    }

    /** The entry that answered in place of this load, if any did. */
    public @Nullable Entry found() {
        return found;
    }

    /** Whether the awaited load gave an entry from which nothing may be stored. */
    public boolean foundStaleEntry() {
        return waiter != null && waiter.stale;
    }

    @Override
    public @Nullable Object lookUp(boolean mayWait) {
        Object begun = entries.loadSteps.begin(this, mayWait);
        waiter = begun instanceof Waiter waiting ? waiting : null;
        return waiter != null ? waiter : take((Entry) begun);
    }

    @Override
    public @Nullable Object resume(boolean mayWait) {
        Entry shared = requireNonNull(waiter).leave();
        return shared != null ? take(shared) : lookUp(mayWait && isExclusive());
    }

    private @Nullable Object take(@Nullable Entry entry) {
        found = entry;
        return entry == null ? ABSENT : entry.value();
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) {
        if (found == null) {
            entries.write(entries.prepare(purpose.fillOf(result), key, result, this, guard));
        }
        return result;
    }

    @Override
    public @Nullable Object standIn(Throwable failure) {
        return ended ? ABSENT : take(entries.loadSteps.fail(this, failure));
    }

    /** Ends the load with a value that only its own audience may see, and that is not stored. */
    public void handOver(Write write) {
        entries.loadSteps.handOver(this, write);
    }

    /** Ends the load or the wait, if it has not ended. */
    public void abandon() {
        // Only the owner begins a load, and a load that has ended stays so, so asking needs no lock.
        if (!ended) {
            entries.loadSteps.abandon(this);
        } else if (waiter != null) {
            Entry unused = waiter.leave();
        }
    }

    /** The load goes on, but its waiters load for themselves, and no others come. */
    public void stopSharing() {
        if (!ended) {
            entries.loadSteps.stopSharing(this);
        }
    }

    void whenDeserted(Runnable action) {
        entries.loadSteps.whenDeserted(this, action);
    }
}
