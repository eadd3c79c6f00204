package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.ManyKeys;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Body;
import dev.lru.core.load.Failures;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Direct calls on a cache that is no plain store. They keep the rules that annotated calls keep. */
final class GuardedCalls implements DirectCalls {

    /** A {@code putIfAbsent} that has won in a transaction which is still open. Compared by identity. */
    private static final class Claim {
        final @Nullable Object value;
        final long since = Moments.now();

        Claim(@Nullable Object value) {
            this.value = value;
        }
    }

    private final CacheView view;
    private final GuardedCache cache;
    private final Freshness freshness;
    private final Map<Key, Claim> claims = new ConcurrentHashMap<>();

    GuardedCalls(CacheView view, Freshness freshness, GuardedCache cache) {
        this.view = view;
        this.freshness = freshness;
        this.cache = cache;
    }

    @Override
    public @Nullable Object get(Object key) {
        return get(key, true);
    }

    private @Nullable Object get(Object key, boolean fetches) {
        Object value;
        if (Caller.isPlainReader()) {
            value = view.copyOut(cache.entries.get(key));
        } else if (Caller.current().delegation() instanceof Delegation.Get get && get.cache() == view) {
            return get.answer().apply(key);
        } else {
            value = view.readForCaller(key, Purpose.GET);
        }
        if (value == ABSENT && fetches && cache.shared() != null) {
            value = fetch(key);
        }
        if (value == ABSENT) {
            RecentMisses.add(cache, key);
        } else {
            // What the caller puts after a hit rests on that hit.
            RecentMisses.take(cache, key);
        }
        return value;
    }

    private @Nullable Object fetch(Object key) {
        Caller caller = Caller.current();
        Key known = cache.entries.key(key);
        Transaction changing = changing(caller);
        SharedRead read = beginRead(known, changing);
        if (read == null) {
            return ABSENT;
        }
        try {
            read.fetch.reply().await();
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
        return take(read, known, changing, caller.call());
    }

    @Override
    public CompletableFuture<@Nullable Object> retrieve(Object key) {
        Object value = get(key, false);
        if (value != ABSENT || cache.shared() == null || Caller.current().delegation() != null) {
            return CompletableFuture.completedFuture(value);
        }
        Key known = cache.entries.key(key);
        Transaction changing = changing(Caller.current());
        Call reader = Caller.current().call();
        SharedRead read = beginRead(known, changing);
        return read == null
                ? CompletableFuture.completedFuture(ABSENT)
                : read.fetch.reply().toFuture().thenApply(unused -> take(read, known, changing, reader));
    }

    private @Nullable Transaction changing(Caller caller) {
        Transaction transaction = caller.transaction();
        return transaction != null && view.isChangedBy(transaction) ? transaction : null;
    }

    private @Nullable SharedRead beginRead(Key key, @Nullable Transaction changing) {
        return changing != null && changing.hides(cache, key)
                ? null
                : SharedRead.begin(cache, key, SharedValues.Offer.NOTHING);
    }

    private @Nullable Object take(SharedRead read, Key key, @Nullable Transaction changing, @Nullable Call reader) {
        Entry found = read.take(Purpose.GET, null, changing);
        if (found != null && reader != null) {
            reader.reads().add(cache, key, found);
        }
        return found == null ? ABSENT : view.copyOut(found.value());
    }

    @Override
    public @Nullable Object load(Object key, Body loader, boolean future) throws Throwable {
        Object value = view.hit(key);
        if (value != ABSENT) {
            return future ? CompletableFuture.completedFuture(value) : value;
        }
        Call call = new Call(CallStart.here(freshness), future, true);
        Lookup lookup = new Lookup(call, view, key, false).prepare(Lookup.UNLIMITED, true);
        if (future && call.outer != null && call.outer.sharesFuture()) {
            // Behind a decorator, a round trip would either block the caller or move its method to another thread.
            lookup.skipFetch();
        }
        return call.drive(lookup, loader);
    }

    @Override
    public @Nullable Object loadAll(Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable {
        Call call = new Call(CallStart.here(freshness), false, true);
        ManyKeys work = new ManyKeys(
                keys,
                key -> Caller.isPlainReader()
                        ? view.copyOut(cache.entries.hitAmongMany(key))
                        : view.readForCaller(key, Purpose.BULK_LOAD),
                key -> new Lookup(call, view, key, true).prepare(Lookup.UNLIMITED, true));
        return call.drive(work, work.asking(loader));
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        Caller caller = Caller.current();
        long missedAt = RecentMisses.take(cache, key);
        if (caller.delegation() instanceof Delegation.Put put) {
            caller.delegating(null, () -> put.put(view, key, value));
            return;
        }
        Transaction transaction = freshness.transaction(caller);
        Author author = authorOf(caller, missedAt, transaction);
        if (missedAt == RecentMisses.NONE && transaction != null && transaction.isOpen() && cache.transactional) {
            // Even a value that follows no miss may have been read when the transaction began.
            author.reading(freshness.readingSince(transaction, Moments.NEVER), Moments.NEVER);
        }
        view.put(
                cache.entries.key(key),
                value,
                author,
                caller.call(),
                transaction,
                freshness.transactionsAround(transaction));
    }

    private Author authorOf(Caller caller, long missedAt, @Nullable Transaction transaction) {
        Author author;
        if (missedAt == RecentMisses.NONE) {
            author = new Author(cache, Change.PUT).losingTo(cache.putLosesTo()).by(caller.writerIn(transaction));
        } else {
            cache.markAsCache(true);
            cache.group.closeEndedWrites();
            // Callers that miss together would otherwise void each other for ever.
            author = new Author(cache, Change.PUT_AFTER_MISS)
                    .losingTo(Change.PUT)
                    .reading(freshness.readingSince(transaction, missedAt), missedAt)
                    .by(caller.loaderIn(transaction));
        }
        return author.doubtful(transaction != null && transaction.isUnwatched() && cache.transactional);
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        Caller caller = Caller.current();
        Key known = cache.entries.key(key);
        if (cache.shared() != null && cache.entries.peek(known) == ABSENT) {
            Object fetched = fetch(key);
            if (fetched != ABSENT) {
                return fetched;
            }
        }
        Transaction transaction = freshness.transaction(caller);
        Transaction holder = transaction != null && transaction.isOpen() && cache.transactional ? transaction : null;
        Author author = authorOf(caller, RecentMisses.take(cache, key), transaction);
        Write write = cache.entries.prepare(
                holder != null ? Write.Kind.PUT : Write.Kind.PUT_IF_ABSENT,
                known,
                view.copyInOrThrow(value),
                null,
                author);
        @Nullable Object[] present = {ABSENT};
        Notifications.after(() -> claims.compute(known, (same, earlier) -> {
            Claim claim = earlier == null || isEvictedSince(known, earlier.since) ? null : earlier;
            if (claim == null && holder == null) {
                present[0] = cache.publish(write, author);
                return null;
            }
            Entry found = view.find(known, transaction, claim != null ? Purpose.LOAD : Purpose.GET);
            if (found != null) {
                present[0] = found.value();
            } else if (claim != null) {
                cache.entries.count(known, true);
                present[0] = claim.value;
            } else {
                return claim(write, author, requireNonNull(holder));
            }
            return claim;
        }));
        if (present[0] == ABSENT && holder == null) {
            freshness.transactionsAround(transaction).forEach(around -> around.spare(cache, known));
        }
        return view.copyOut(present[0]);
    }

    private boolean isEvictedSince(Key key, long moment) {
        return new Author(cache, Change.PUT).losingTo(Change.EVICT).isWrittenSince(key, moment);
    }

    private Claim claim(Write write, Author author, Transaction holder) {
        Claim claim = new Claim(write.value());
        holder.onRelease(cache, () -> claims.remove(write.key(), claim));
        holder.hold(write, author.reading(Math.min(author.since(), claim.since), Moments.NEVER));
        return claim;
    }

    @Override
    public boolean evict(@Nullable Object key) {
        Caller caller = Caller.current();
        if (caller.delegation() instanceof Delegation.Evict evict) {
            caller.delegating(null, () -> evict.evict(view, key));
            return true;
        }
        Transaction transaction = freshness.transaction(caller);
        Invalidation invalidation = view.invalidationOf(key);
        boolean own = false;
        boolean hidden = false;
        if (invalidation instanceof Invalidation.OfKey one) {

            if (transaction != null && view.isChangedBy(transaction)) {
                own = transaction.own(cache, one.key(), 0) != null;
                hidden = transaction.hides(cache, one.key());
            }
        } else if (transaction != null) {
            own = transaction.holdsValuesOf(cache);
        }
        return (evict(invalidation, caller, transaction) > 0 && !hidden) || own;
    }

    @Override
    public void evictIf(Predicate<Object> keys) {
        Caller caller = Caller.current();
        evict(new Invalidation.Matching(keys), caller, freshness.transaction(caller));
    }

    private int evict(Invalidation invalidation, Caller caller, @Nullable Transaction transaction) {
        return view.evict(
                invalidation, freshness.transactionsAround(transaction), Change.EVICT, caller.writerIn(transaction));
    }
}
