package dev.lru.intercept;

import dev.lru.core.load.Body;
import dev.lru.core.load.Work;

/** The work of an annotated call. Running it runs the advice further in, and then the method. */
interface CallWork extends Work, Body {

    /** Evicts from our caches what the call would write after its method, as far as that is known without a result. */
    default void evictAhead() {}

    /** Says that the method has returned a future or a publisher, which has no value yet. */
    default void awaits(Object result) {}

    /** Whether no operation applies to this call, so that its result is of no use to any cache. */
    default boolean isBypassed() {
        return false;
    }

    /** Whether {@link #complete} needs all of a stream before its subscriber may have any. */
    default boolean changesResult() {
        return false;
    }

    /** The same work for a subscription to the method's publisher, or for the same call made anew. */
    CallWork continueIn(Invocation next);
}
