package dev.lru.freshness;

import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Scope;
import dev.lru.freshness.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * The place and the moment at which a {@link Call} begins.
 *
 * @param outer the call whose method or publisher made this one
 * @param origin for a subscription, the call that returned the publisher
 * @param since when the method's data may first have been read
 */
public record CallStart(
        Freshness freshness,
        @Nullable Transaction transaction,
        @Nullable Scope request,
        @Nullable Call outer,
        @Nullable Call origin,
        long since,
        long begunAt) {

    /** On this thread, and now. */
    public static CallStart here(Freshness freshness) {
        Caller caller = Caller.current();
        return in(freshness, freshness.transaction(caller), caller.request(), caller.call());
    }

    static CallStart in(
            Freshness freshness, @Nullable Transaction transaction, @Nullable Scope request, @Nullable Call outer) {
        freshness.group.closeEndedWrites();
        long now = Moments.now();
        return new CallStart(
                freshness, transaction, request, outer, null, freshness.readingSince(transaction, now), now);
    }
}
