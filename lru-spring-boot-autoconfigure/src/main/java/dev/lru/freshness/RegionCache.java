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
    public boolean contains(Object key) {
        return entries.peek(entries.key(key)) != Entries.ABSENT;
    }

    /** Stores a value unless its key was written after that moment, here or on another instance. It tells nobody. */
    public void fill(Object key, Object value, long since) {
        write(Write.Kind.FILL, key, value, since, ANONYMOUS);
    }

    /** Evicts the key on the other instances. Here it is left absent if another writer wrote it after that moment. */
    public void put(Object key, Object value, long since, long writer) {
        write(Write.Kind.PUT, key, value, since, writer);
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

    private void write(Write.Kind kind, Object key, Object value, long since, long writer) {
        Author author = new Author(cache, writer, Change.PUT);
        author.keySince = since;
        cache.publish(entries.prepare(kind, entries.key(key), value, null, author), author);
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
