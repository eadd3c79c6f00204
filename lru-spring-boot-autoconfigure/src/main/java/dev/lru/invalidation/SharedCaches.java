package dev.lru.invalidation;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.LruClock;
import dev.lru.freshness.Peers;
import dev.lru.freshness.Replica;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The caches whose writes travel. It joins each manager before any bean can use it, and needs no Redis, so even a write
 * made during start-up waits in the outbox for the {@link InvalidationLink}.
 */
public final class SharedCaches implements ManagerAttachment, Peers {

    private final Counts counts = new Counts();
    private final Outbox outbox = new Outbox(counts);
    private final LoadedValues loadedValues = new LoadedValues();
    private final Replicas replicas = new Replicas(loadedValues);
    private final Timing timing;
    private final StalenessDeadline deadline;

    public SharedCaches(Duration maxStaleness) {
        this(maxStaleness, LruClock.SYSTEM);
    }

    SharedCaches(Duration maxStaleness, LruClock clock) {
        this.timing = Timing.of(maxStaleness);
        this.deadline = new StalenessDeadline(replicas, timing, counts, clock);
    }

    @Override
    public void attach(LruCacheManager manager) {
        add(CacheInternals.of(manager).share(this));
    }

    /** From now on, applies the other instances' writes to these caches too. */
    public void add(Replica replica) {
        replicas.add(replica);
    }

    @Override
    public long digest(Object key) {
        return KeyDigest.of(key);
    }

    @Override
    public void written(long cache, long key) {
        if (key == NO_DIGEST) {
            counts.add(LinkEvent.UNSTABLE_KEY);
            outbox.clear(cache);
        } else {
            loadedValues.forget(cache, key);
            outbox.evict(cache, key, NO_DIGEST);
        }
    }

    @Override
    public void loaded(long cache, long key, @Nullable Object value) {
        long digest = key == NO_DIGEST ? NO_DIGEST : ValueDigest.of(value);
        if (digest == NO_DIGEST) {
            written(cache, key);
        } else {
            loadedValues.remember(cache, key, value, digest);
            outbox.evict(cache, key, digest);
        }
    }

    @Override
    public void evictedByPredicate(long cache) {
        cleared(cache);
    }

    @Override
    public void cleared(long cache) {
        loadedValues.forget(cache);
        outbox.clear(cache);
    }

    @Override
    public void tagEvicted(long tag) {
        if (tag == NO_DIGEST) {
            counts.add(LinkEvent.UNSTABLE_KEY);
            outbox.clearAll();
        } else {
            outbox.evictTag(tag);
        }
    }

    @Override
    public void beforeLookup() {
        deadline.beforeLookup();
    }

    Replicas replicas() {
        return replicas;
    }

    StalenessDeadline deadline() {
        return deadline;
    }

    Timing timing() {
        return timing;
    }

    Outbox outbox() {
        return outbox;
    }

    Counts counts() {
        return counts;
    }
}
