package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Write;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * One cache, for a client that runs a transaction protocol of its own, as Hibernate does. Every write acts at once, and
 * a hit makes no running load depend on the entry. Values are never null.
 *
 * <p>A lock is an open write in the ledger. So a locked key has no entry and takes none, and a lookup need not look at
 * the locks. Other instances may serve the committed value until it changes, so they are told only at the unlock.
 */
public final class RegionCache {

    private final CacheView view;
    private final GuardedCache cache;
    private final Entries entries;
    private final Ledger ledger;

    public RegionCache(CacheView view) {
        this.view = view;
        cache = view.guarded;
        entries = cache.entries;
        ledger = cache.group.ledger;
        cache.markAsCache(true);
        // Hibernate's own protocol knows nothing of values from other instances.
        cache.shareIn(null);
    }

    /** The moment since which the rows that this thread reads next may have stood in its transaction's snapshot. */
    public static long readingSince() {
        Transaction transaction = Caller.current().transaction();
        return transaction == null ? Moments.now() : transaction.since;
    }

    /** Whether this thread's transaction has gone back to a savepoint. */
    public static boolean isPartlyRolledBack() {
        Transaction transaction = Caller.current().transaction();
        return transaction != null && transaction.rollbacks() > 0;
    }

    public String name() {
        return cache.name;
    }

    public @Nullable Object get(Object key) {
        Object value = entries.get(key);
        return value == ABSENT ? null : value;
    }

    /** Changes neither order nor counts. */
    public @Nullable Object peek(Object key) {
        Object value = entries.peek(entries.key(key));
        return value == ABSENT ? null : value;
    }

    /**
     * Stores a value unless its row is locked, or another writer wrote it after that moment, here or on another
     * instance. Returns whether the value passed. Other instances are not told.
     *
     * @param row the key itself, or another key of this cache whose eviction also removes this entry
     * @param tables the sorted labels of the rows that the value was read from, if SQL is watched
     */
    public boolean fill(Object key, Object row, Object value, long[] tables, long since, Writer writer) {
        Author author = new Author(cache, Change.PUT).reading(since, since).by(writer);
        author.restingOn(
                row.equals(key) ? tables : Labels.union(tables, new long[] {cache.labelOf(entries.key(row))}),
                Lifetimes.NEVER);
        cache.publish(entries.prepare(Write.Kind.FILL, entries.key(key), value, null, author), author);
        return author.verdict() == Guard.Verdict.CURRENT;
    }

    /** The moment of the key's latest evict, here or on another instance, or {@link Moments#NEVER} while it is locked. */
    public long lastWritten(Object key) {
        return Math.max(
                ledger.lastWritten(cache.labelOf(entries.key(key))), ledger.lastWritten(Labels.clear(cache.section)));
    }

    /** Evicts a key, or all for null. */
    public void evict(@Nullable Object key) {
        cache.evict(view.invalidationOf(key), new Author(cache, Change.EVICT));
    }

    /** Leaves the other instances their entries. */
    public void clearHere() {
        cache.evict(Invalidation.ALL, new Author(cache, Change.EVICT).local());
    }

    /**
     * Evicts the key and keeps it out. Returns the unlock, which evicts the key everywhere.
     *
     * @param key null for all
     */
    public Runnable lock(@Nullable Object key, Writer writer) {
        Invalidation locked = view.invalidationOf(key);
        long label = key == null ? Labels.clear(cache.section) : cache.labelOf(locked);
        ledger.open(label);
        cache.evict(locked, new Author(cache, Change.EVICT).by(writer).local());
        return () -> {
            cache.evict(locked, new Author(cache, Change.EVICT).by(writer));
            ledger.close(label, Change.EVICT, writer);
        };
    }
}
