package dev.lru.invalidation;

import static java.util.Objects.requireNonNull;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.LruClock;
import dev.lru.freshness.guard.Peers;
import dev.lru.freshness.guard.Replica;
import dev.lru.invalidation.Eviction.Reach;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The caches whose writes travel. This object joins each manager before any bean can use the manager, and needs no Redis, so even a write
 * made during start-up waits in the outbox for the {@link InvalidationLink}.
 */
public final class SharedCaches implements ManagerAttachment, Peers {

    final LinkCounts counts = new LinkCounts();
    final Outbox outbox = new Outbox(counts);
    private final LoadedValues loadedValues = new LoadedValues();
    final Replicas replicas = new Replicas(loadedValues);
    final Timing timing;
    final StalenessDeadline deadline;

    /** Null unless values are shared. */
    final @Nullable SharedLedger ledger;

    public SharedCaches(Duration maxStaleness) {
        this(maxStaleness, LruClock.SYSTEM);
    }

    public SharedCaches(Duration maxStaleness, @Nullable SharedLedger ledger) {
        this(maxStaleness, LruClock.SYSTEM, ledger);
    }

    SharedCaches(Duration maxStaleness, LruClock clock) {
        this(maxStaleness, clock, null);
    }

    private SharedCaches(Duration maxStaleness, LruClock clock, @Nullable SharedLedger ledger) {
        this.ledger = ledger;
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
        }
        send(key == NO_DIGEST ? Reach.UNNAMED_KEYS : Reach.KEY, cache, key);
    }

    @Override
    public void loaded(long cache, long key, @Nullable Object value) {
        long digest = key == NO_DIGEST ? NO_DIGEST : ValueDigest.of(value);
        if (digest == NO_DIGEST) {
            written(cache, key);
        } else {
            // Queued first, so that a lack of memory cannot keep the write from the other instances.
            outbox.add(Reach.LOADED_KEY, cache, key, digest);
            loadedValues.remember(cache, key, value, digest);
        }
    }

    @Override
    public void evictedByPredicate(long cache) {
        send(Reach.UNNAMED_KEYS, cache, NO_DIGEST);
    }

    @Override
    public void cleared(long cache) {
        send(Reach.CACHE, cache, NO_DIGEST);
    }

    @Override
    public void labelEvicted(long label) {
        send(Reach.LABEL, NO_DIGEST, label);
    }

    private void send(Reach reach, long cache, long key) {
        outbox.add(reach, cache, key, NO_DIGEST);
        loadedValues.forget(reach, cache, key);
    }

    @Override
    public boolean sharesValues() {
        return ledger != null;
    }

    @Override
    public void beforeWrite(long label) {
        outbox.expect();
        requireNonNull(ledger).recordOwn(label);
    }

    @Override
    public long unannouncedSince() {
        return outbox.unconfirmedSince();
    }

    /** For when a write may not have reached the shared ledger. */
    void voidSharedValues() {
        if (ledger != null) {
            ledger.voidAll();
            ledger.flush();
        }
    }

    @Override
    public void beforeLookup() {
        deadline.beforeLookup();
    }
}
