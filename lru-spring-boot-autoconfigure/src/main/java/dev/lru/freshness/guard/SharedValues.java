package dev.lru.freshness.guard;

import dev.lru.core.load.Pending;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One cache's values in a store that all instances use. The store has a ledger of its own, which judges a value against
 * the other instances' writes. This instance's writes are for the caller to judge.
 */
public interface SharedValues {

    /**
     * A value as it travels.
     *
     * @param labels the sorted labels of what the value rests on
     * @param rowless a bulk load found no row for the key
     * @param put the value was put, and so may differ from what its method gives
     * @param ageNanos the time since the value was written
     * @param lifetimeNanos the time from its write to its expiry
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Copy(
            @Nullable Object value, long[] labels, boolean rowless, boolean put, long ageNanos, long lifetimeNanos) {}

    /** What a caller offers to the other instances if the store has no value. */
    enum Offer {
        NOTHING,
        A_LOAD,
        /** Rule 12: only such a load may be awaited by a caller that holds a connection itself. */
        A_LOAD_WITH_A_CONNECTION
    }

    /** One lookup in the store. A failure or a time-out is a miss. */
    interface Fetch {

        Pending reply();

        /** What has been found by now. It never blocks. */
        @Nullable
        Copy take();

        /**
         * A wait for the instance that is loading the key, or null if there is none to wait for.
         *
         * @param earlier the same call's last such wait, which may take in this key too
         */
        @Nullable
        Pending loadElsewhere(long maxWaitNanos, @Nullable Pending earlier);

        /** Withdraws the offer, with the next {@link SharedValues#flush}. It may be called more than once. */
        void release();
    }

    /** A value that is ready to be sent. */
    interface Parcel {

        /** Queues the value if the check passes. No write can be queued between the check and the value. */
        void queueIf(BooleanSupplier isCurrent);
    }

    /** Queues a lookup. Returns null if the key has no stable form, or the store is away. */
    @Nullable
    Fetch fetch(Object key, long keyLabel, Offer offer);

    /**
     * Serializes the value, which may run the application's code. Returns null if the value stays local.
     *
     * @param keepNanos how long the store may keep the value
     * @param since the moment at which the value's data may first have been read
     */
    @Nullable
    Parcel pack(Object key, long keyLabel, Copy copy, long keepNanos, long since);

    /** Sends all that is queued in one round trip, and does not wait for the reply. */
    void flush();
}
