package dev.lru.core.load;

import org.jspecify.annotations.Nullable;

/**
 * The cache's side of one call, as the steps that a {@link Driver} takes. Each step answers with the call's value, with
 * {@link #ABSENT} if the method must run, or with a {@link Pending} to wait for.
 */
public interface Work {

    /** Stands for no value, since null is a value. */
    Object ABSENT = new Object();

    /** Looks the call's keys up, and begins a load for each missing key that it does not wait for. */
    @Nullable
    Object lookUp(boolean mayWait) throws Throwable;

    /** Goes on after the wait for the last {@link Pending}, however that ended. */
    @Nullable
    Object resume(boolean mayWait) throws Throwable;

    /** Stores and evicts, once there is a result from the cache or from the method. */
    @Nullable
    Object complete(@Nullable Object result) throws Throwable;

    /** Ends the loads after the method's failure. Here {@link #ABSENT} means that no old value stands in. */
    @Nullable
    Object standIn(Throwable failure) throws Throwable;
}
