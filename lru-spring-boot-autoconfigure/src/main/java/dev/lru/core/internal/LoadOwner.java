package dev.lru.core.internal;

import dev.lru.core.load.Body;
import dev.lru.core.load.Futures;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whoever runs some loads. They end together, so waits for them count as waits for their owner. */
public class LoadOwner {

    /** The owner whose method this thread is in. When that is none, the thread holds no class of ours. */
    private static final ThreadLocal<AtomicReference<@Nullable LoadOwner>> CURRENT =
            ThreadLocal.withInitial(AtomicReference::new);

    /**
     * Set, with no call, when the owner leaves by an exception. After a stack overflow it may have had no room to end
     * its loads, and their waiters would never hear.
     */
    public volatile boolean failed;

    /** The future that the method returned, if other callers wait for it. */
    protected volatile @Nullable Future<?> sharedFuture;

    /** The owner that needs this one's result. */
    @Nullable
    LoadOwner parent = CURRENT.get().getPlain();

    /** What the method, or a call inside it, is waiting for. */
    volatile @Nullable Set<Wait> waits;

    @Nullable
    Load lastLoad;

    /** The loads that have begun to run. They share the method's time. */
    int begunLoads;

    protected LoadOwner() {}

    /** Runs the method, so that the calls inside it know who needs them. */
    protected final @Nullable Object runAsCurrent(Body method) throws Throwable {
        AtomicReference<@Nullable LoadOwner> current = CURRENT.get();
        LoadOwner outer = current.getPlain();
        current.setPlain(this);
        try {
            return method.run();
        } finally {
            current.setPlain(outer);
        }
    }

    /** Names the owner that needs this one's result, in case that does not run on this thread. */
    protected final void neededBy(@Nullable LoadOwner other) {
        parent = parent != null ? parent : other;
    }

    /**
     * Says that another owner waits for this one's result, which it did not when this one began.
     *
     * @throws IllegalStateException if that closes a cycle
     */
    protected final void enterWaitOf(LoadOwner reader, CompletableFuture<?> result) {
        if (lastLoad != null && !result.isDone()) {
            Wait wait = new Wait(reader, lastLoad.provider(), true, result);
            wait.enter();
            Futures.whenDone(result, wait::leave);
        }
    }

    /** Ends the loads that have not ended, without a value. Their waiters load for themselves. */
    public final void abandonLoads() {
        for (Load load = lastLoad; load != null; load = load.previous) {
            load.abandon();
            load.guard.sharingEnded();
        }
    }

    /** The loads go on, but their waiters load for themselves, and no others come. */
    protected final void stopSharing() {
        for (Load load = lastLoad; load != null; load = load.previous) {
            load.stopSharing();
            load.guard.sharingEnded();
        }
    }

    /** Runs the action once no other caller waits for the one load. The load has then ended. */
    protected final void whenDeserted(Runnable action) {
        if (lastLoad == null) {
            action.run();
        } else {
            lastLoad.whenDeserted(action);
        }
    }
}
