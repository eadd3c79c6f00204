package dev.lru.freshness;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Write;
import dev.lru.freshness.HeldValues.Held;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the methods of Spring's {@code Cache} mean, when the application or a decorator calls them. */
public final class DirectCalls {

    /** A {@code putIfAbsent} that has won in a transaction which is still open. Compared by identity. */
    private static final class Claim {
        final @Nullable Object value;
        final long since = Moments.now();

        Claim(@Nullable Object value) {
            this.value = value;
        }
    }

    private final GuardedCache cache;
    private final Freshness freshness;
    private final Map<Key, Claim> claims = new ConcurrentHashMap<>();

    public DirectCalls(GuardedCache cache) {
        this.cache = cache;
        freshness = cache.freshness;
    }

    /** The value or {@code ABSENT}. */
    public @Nullable Object get(Object key) {
        Caller caller = Caller.current();
        Object value = cache.get(caller, key);
        if (value == ABSENT) {
            RecentMisses.add(caller, cache, key);
        } else {
            RecentMisses.forget(caller, cache, key);
        }
        return value;
    }

    public void put(Object key, @Nullable Object value) {
        Caller caller = Caller.current();
        Delegation delegation = caller.delegation();
        Key known = cache.key(key);
        long missedAt = RecentMisses.take(caller, cache, known);
        if (delegation != null && delegation.put() != null) {
            caller.delegating(null, () -> requireNonNull(delegation.put()).put(cache, key, value));
            return;
        }
        // A plain store's put concerns only a transaction that has evicted, which is then known already.
        Transaction transaction = cache.isPlainStore() && missedAt == RecentMisses.NONE
                ? caller.transaction()
                : freshness.transaction(caller);
        cache.put(
                caller,
                known,
                value,
                authorOf(value, missedAt, transaction, cache.holdsPuts()),
                transaction,
                freshness.transactionsAround(transaction));
    }

    /** @param asOldAsTransaction whether even a value that follows no miss may have been read when that began */
    private Author authorOf(
            @Nullable Object value, long missedAt, @Nullable Transaction transaction, boolean asOldAsTransaction) {
        boolean afterMiss = missedAt != RecentMisses.NONE;
        Author author = new Author(cache, writerIn(transaction), afterMiss ? Change.PUT_AFTER_MISS : Change.PUT);
        author.doubtful = transaction != null && transaction.isUnwatched() && cache.holdsPuts();
        if (afterMiss) {
            freshness.settleEndedWrites();
            author.keySince = Math.min(missedAt, freshness.readingSince(transaction, missedAt));
            // Callers that miss together would otherwise void each other for ever. In a plain store the last put wins.
            author.losesTo = cache.isPlainStore() ? Change.EVICT : Change.PUT;
            author.putsValue = true;
            author.value = value;
        } else if (transaction != null && asOldAsTransaction) {
            author.keySince = freshness.readingSince(transaction, Moments.NEVER);
        }
        return author;
    }

    /** Returns the present value, or {@code ABSENT} if this one was put. */
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        Caller caller = Caller.current();
        Key known = cache.key(key);
        Transaction transaction = freshness.transaction(caller);
        Author author = authorOf(value, RecentMisses.take(caller, cache, known), transaction, false);
        if (cache.isPlainStore()) {
            // Its caller is told that it has won, so the entry must be there for the next one.
            author.keySince = Moments.NEVER;
        }
        boolean held = transaction != null && transaction.isOpen() && cache.holdsPuts();
        Write write =
                cache.entries.prepare(held ? Write.Kind.PUT : Write.Kind.PUT_IF_ABSENT, known, value, null, author);
        @Nullable Object[] present = {ABSENT};
        if (cache.holdsPuts()) {
            Notifications.after(() -> claims.compute(known, (same, earlier) -> {
                Claim claim = earlier == null || cache.isWritten(known, earlier.since, Change.EVICT) ? null : earlier;
                if (claim == null && !held) {
                    present[0] = cache.publish(write, author);
                    return null;
                }
                Entry found = cache.find(known, transaction, claim != null);
                if (found != null) {
                    present[0] = found.value();
                } else if (claim != null) {
                    cache.entries.count(known, true);
                    present[0] = claim.value;
                } else {
                    return claim(write, author, requireNonNull(transaction));
                }
                return claim;
            }));
        } else {
            present[0] = cache.publish(write, author);
        }
        if (present[0] == ABSENT && !held) {
            freshness.transactionsAround(transaction).forEach(around -> around.spare(cache, known));
        }
        return present[0];
    }

    private Claim claim(Write write, Author author, Transaction transaction) {
        Claim claim = new Claim(write.value());
        author.keySince = Math.min(author.keySince, claim.since);
        transaction.onRelease(() -> claims.remove(write.key(), claim));
        transaction.hold(new Held(write.postponed(cache.entries), author, claim.since));
        return claim;
    }

    /** Returns whether the caller would have found any of the entries. */
    public boolean evict(Invalidation invalidation) {
        Caller caller = Caller.current();
        Delegation delegation = caller.delegation();
        if (delegation != null && delegation.evict() != null) {
            caller.delegating(null, () -> requireNonNull(delegation.evict()).accept(cache, invalidation));
            return true;
        }
        Transaction transaction = freshness.transaction(caller);
        boolean own = false;
        boolean hidden = false;
        if (invalidation instanceof Invalidation.OfKey one) {
            RecentMisses.take(caller, cache, one.key());
            if (transaction != null && cache.isChangedBy(transaction)) {
                own = transaction.own(cache, one.key()) != null;
                hidden = !cache.isPlainStore() && transaction.hides(cache, one.key());
            }
        } else if (transaction != null) {
            own = transaction.holdsValuesOf(cache);
        }
        int evicted = cache.evict(
                invalidation, freshness.transactionsAround(transaction), writerIn(transaction), Change.EVICT);
        return own || (evicted > 0 && !hidden);
    }

    private long writerIn(@Nullable Transaction transaction) {
        return cache.writerFor(transaction == null ? Journal.NOBODY : transaction.id);
    }
}
