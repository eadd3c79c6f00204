package dev.lru.freshness;

import dev.lru.core.load.Body;
import org.jspecify.annotations.Nullable;

/** Shows loads in the application's traces. The defaults show nothing. */
public interface LoadObserver {

    LoadObserver NONE = new LoadObserver() {};

    /** Where a Reactor context holds the observation that a subscriber is inside. */
    String CONTEXT_KEY = "micrometer.observation";

    /** A load that is being observed. */
    interface Span {

        /** What the load's own work is to find under {@link #CONTEXT_KEY}. */
        Object observation();

        /** Only the first call counts. */
        void end(@Nullable Throwable failure);
    }

    /** Whether a load on this thread may be observed now. */
    default boolean isWatching() {
        return false;
    }

    /** Runs a load on this thread. If it gives a future, it lasts until that completes. */
    default @Nullable Object observe(String cache, Body load) throws Throwable {
        return load.run();
    }

    /**
     * Begins a subscriber's load, or returns null if it is not to be observed.
     *
     * @param inContext what the subscriber has under {@link #CONTEXT_KEY}
     */
    default @Nullable Span begin(String cache, @Nullable Object inContext) {
        return null;
    }
}
