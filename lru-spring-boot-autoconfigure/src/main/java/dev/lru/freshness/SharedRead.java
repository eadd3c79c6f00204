package dev.lru.freshness;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.Origins;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.guard.SharedValues.Copy;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/** Rule 19: one look among the shared values, for a key that the heap does not have. */
final class SharedRead {

    final SharedValues.Fetch fetch;
    private final GuardedCache cache;
    private final Key key;

    /** Each write that the local ledger had by this moment is announced ahead of the fetch. */
    private final long since;

    private final long askedAt;

    private SharedRead(SharedValues.Fetch fetch, GuardedCache cache, Key key, long since, long askedAt) {
        this.fetch = fetch;
        this.cache = cache;
        this.key = key;
        this.since = since;
        this.askedAt = askedAt;
    }

    /** Returns null if the key cannot be looked up now. */
    static @Nullable SharedRead begin(GuardedCache cache, Key key, SharedValues.Offer offer) {
        SharedValues shared = cache.shared();
        if (shared == null) {
            return null;
        }
        long since = Math.min(Moments.now(), requireNonNull(cache.group.peers()).unannouncedSince());
        long askedAt = cache.entries.now();
        SharedValues.Fetch fetch = shared.fetch(key.object(), cache.labelOf(key), offer);
        return fetch == null ? null : new SharedRead(fetch, cache, key, since, askedAt);
    }

    /**
     * Stores what was found in the heap, with its labels and its age. Returns null unless the caller may have it.
     *
     * @param load the running load that a value ends
     * @param changing the caller's transaction, if that has changed anything
     */
    @Nullable
    Entry take(Purpose purpose, @Nullable Load load, @Nullable Transaction changing) {
        Copy copy = fetch.take();
        if (copy == null || (copy.rowless() && purpose != Purpose.BULK_LOAD)) {
            return null;
        }
        // Only now may it turn out that the cache rests on tables, which the transaction's unsent writes concern.
        cache.expect(copy.labels());
        if (changing != null && (changing.hides(cache, key) || changing.hidesAny(copy.labels()))) {
            return null;
        }
        Entries entries = cache.entries;
        Author author =
                new Author(cache, Change.PUT).reading(since, since).noting(copy.put() ? Origins.PUT_ELSEWHERE : null);
        Write write =
                entries.prepare(copy.rowless() ? Write.Kind.NO_ROW : Write.Kind.FILL, key, copy.value(), load, author);
        long writtenAt = askedAt - copy.ageNanos();
        long lifetime = Math.min(copy.lifetimeNanos(), write.lifetimeNanos());
        if (writtenAt <= 0) {
            // The cache's clock has no time so early, so the value expires when its refresh would be due.
            lifetime = Math.min(lifetime, write.refreshNanos());
        }
        long left = lifetime - copy.ageNanos();
        long deadline = lifetime == Lifetimes.NEVER ? lifetime : Lifetimes.plus(askedAt, Math.max(0, left));
        long now = entries.now();
        if (deadline <= now || author.restingOn(copy.labels(), deadline).isWrittenSince(key, since)) {
            return null;
        }
        Write aged = write.madeAt(Math.max(1, writtenAt));
        entries.countFetch(load);
        entries.write(aged);
        cache.forgetSomeOrigins();
        return aged.entry(now);
    }
}
