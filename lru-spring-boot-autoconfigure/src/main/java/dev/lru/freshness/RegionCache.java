package dev.lru.freshness;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.RemovalReason;
import dev.lru.core.internal.Write;
import org.jspecify.annotations.Nullable;

/**
 * One cache, for a client that runs a transaction protocol of its own, as Hibernate does. Every write acts at once, and
 * a hit makes no running load depend on the entry. Values are never null.
 */
public final class RegionCache {

    /** The writer whose own earlier writes count against it like anybody else's. */
    public static final long ANONYMOUS = Journal.NOBODY;

    private final GuardedCache cache;
    private final Entries entries;

    public RegionCache(GuardedCache cache) {
        this.cache = cache;
        entries = cache.entries;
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
        return cache.name();
    }

    public @Nullable Object get(Object key) {
        Object value = entries.get(key);
        return value == Entries.ABSENT ? null : value;
    }

    /** Changes neither order nor counts. */
    public @Nullable Object peek(Object key) {
        Object value = entries.peek(entries.key(key));
        return value == Entries.ABSENT ? null : value;
    }

    /**
     * Stores a value unless another writer wrote its row after that moment, here or on another instance. Other instances
     * are not told.
     *
     * @param row the key itself, or another key of this cache whose eviction also removes this entry
     */
    public void fill(Object key, Object row, Object value, long since, long writer) {
        Author author = new Author(cache, writer, Change.PUT);
        author.keySince = since;
        if (!row.equals(key)) {
            author.labels = new long[] {cache.labelOf(entries.key(row))};
            author.labelsSince = since;
        }
        cache.publish(entries.prepare(Write.Kind.FILL, entries.key(key), value, null, author), author);
    }

    public void evict(Object key, long writer) {
        invalidate(new Invalidation.OfKey(entries.key(key)), writer, false);
    }

    public void evictHere(Object key, long writer) {
        invalidate(new Invalidation.OfKey(entries.key(key)), writer, true);
    }

    public void clear() {
        invalidate(Invalidation.ALL, ANONYMOUS, false);
    }

    public void clearHere() {
        invalidate(Invalidation.ALL, ANONYMOUS, true);
    }

    private void invalidate(Invalidation invalidation, long writer, boolean local) {
        Author author = new Author(cache, writer, Change.EVICT);
        author.local = local;
        entries.invalidate(
                invalidation,
                invalidation instanceof Invalidation.All ? RemovalReason.CLEARED : RemovalReason.EXPLICIT,
                author);
    }
}
