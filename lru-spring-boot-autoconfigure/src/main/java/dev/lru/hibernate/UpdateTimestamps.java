package dev.lru.hibernate;

import dev.lru.freshness.Moments;
import dev.lru.freshness.Peers;
import dev.lru.freshness.Replica;
import dev.lru.hibernate.SecondLevelCache.Link;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * When each table last changed, which decides whether a cached query result still holds. It is no cache: it has one
 * entry for each table, and forgets none. Another instance's change counts from its arrival here.
 */
final class UpdateTimestamps implements StorageAccess, Replica {

    private static final class Table {
        final AtomicInteger locks = new AtomicInteger();
        final AtomicLong changed = new AtomicLong();
    }

    private final @Nullable Peers peers;
    private final long nameDigest;

    /** By name, or by the name's digest where other instances write too. */
    private final Map<Object, Table> tables = new ConcurrentHashMap<>();

    private final AtomicLong allChanged = new AtomicLong();

    private UpdateTimestamps(@Nullable Peers peers, String name) {
        this.peers = peers;
        nameDigest = peers == null ? Peers.NO_DIGEST : peers.digest(name);
    }

    static UpdateTimestamps of(String name, @Nullable Link link) {
        if (link == null) {
            return new UpdateTimestamps(null, name);
        }
        UpdateTimestamps timestamps = new UpdateTimestamps(link.peers(), name);
        link.replicas().accept(timestamps);
        return timestamps;
    }

    /** The latest timestamp that a result may have and be out of date. */
    @Override
    public Object getFromCache(Object name, SharedSessionContractImplementor session) {
        Table table = table(idOf(name));
        // A session that began at the very moment of a change came after it.
        return table.locks.get() > 0 ? Long.MAX_VALUE : Math.max(table.changed.get(), allChanged.get()) - 1;
    }

    /** Hibernate puts a timestamp in the future when it writes to a table, and the present one after the transaction. */
    @Override
    public void putIntoCache(Object name, Object timestamp, SharedSessionContractImplementor session) {
        SessionLocks locks = SessionContext.locksOf(session);
        Table table = table(idOf(name));
        if (!locks.holds(table)) {
            table.locks.incrementAndGet();
            locks.add(table, () -> {
                evictData(name);
                table.locks.decrementAndGet();
            });
        }
        if ((Long) timestamp <= Moments.now()) {
            locks.release(table);
        }
    }

    @Override
    public boolean contains(Object name) {
        return tables.containsKey(idOf(name));
    }

    @Override
    public void evictData(Object name) {
        advance(table(idOf(name)).changed);
        if (peers != null) {
            peers.written(nameDigest, peers.digest(name));
        }
    }

    @Override
    public void evictData() {
        clearAll();
        if (peers != null) {
            peers.cleared(nameDigest);
        }
    }

    @Override
    public void release() {}

    // What the other instances wrote

    @Override
    public void evict(long cache, long key) {
        if (cache == nameDigest) {
            advance(table(key).changed);
        }
    }

    @Override
    public void clear(long cache) {
        if (cache == nameDigest) {
            clearAll();
        }
    }

    @Override
    public boolean holds(long cache, long key, @Nullable Object value) {
        return false;
    }

    @Override
    public void distrust(long cache) {
        clear(cache);
    }

    @Override
    public void evictTag(long tag) {}

    @Override
    public void clearAll() {
        advance(allChanged);
    }

    private Object idOf(Object name) {
        return peers == null ? name : peers.digest(name);
    }

    private Table table(Object id) {
        return tables.computeIfAbsent(id, absent -> new Table());
    }

    private static void advance(AtomicLong moment) {
        moment.accumulateAndGet(Moments.next(), Math::max);
    }
}
