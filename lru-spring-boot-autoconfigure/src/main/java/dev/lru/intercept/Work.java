package dev.lru.intercept;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Waiter;
import dev.lru.freshness.Call;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The cache's side of one call, apart from how and when the method gives its result. */
interface Work {

    /** What a lookup does when it misses. */
    enum Waiting {
        /** Nothing, as no load begins yet. */
        NO_LOAD,
        /** It blocks for another caller's load, or else begins its own. */
        BLOCK,
        /** It returns a {@link Waiter} for another caller's load, or else begins its own. */
        DEFER,
        /** It begins its own load. */
        NEVER
    }

    /** Makes the evicts that come before the method. */
    void begin(Call call);

    /**
     * Returns the cached value, {@code ABSENT} if the method must run, or something to wait for: a {@link Waiter}, or
     * another provider's {@link LateAnswer}.
     */
    @Nullable
    Object lookUp(Waiting waiting) throws Throwable;

    /** Goes on after a {@link Waiter}, with what that gave. Returns the value, or {@code ABSENT} once its own load runs. */
    @Nullable
    Object resume(@Nullable Entry shared) throws Throwable;

    /** Runs the method, with the advice further in. */
    @Nullable
    Object proceed() throws Throwable;

    /** The method has returned a future or a publisher, which has no value yet. */
    default void awaits(Object result) {}

    /**
     * Fills, puts and evicts, once there is a result, cached or not. Returns what the caller gets.
     *
     * @param result the method's own, or for a future or a publisher, its value
     */
    @Nullable
    Object complete(@Nullable Object result) throws Throwable;

    /** Whether {@link #complete} needs all of a stream before its subscriber may have any. */
    default boolean changesResult() {
        return false;
    }

    /** Returns the old value that stands in for the method's failure, or {@code ABSENT}. */
    @Nullable
    Object standIn(Throwable failure);

    /** The same work for one subscription to the method's publisher. */
    Work continueIn(Call subscription);

    /** The same work, begun anew. */
    Work again();

    /** Another provider's lookup. Its future gives the cached value or {@code ABSENT}. */
    record LateAnswer(CompletableFuture<@Nullable Object> found) {}
}
