package dev.lru.freshness.guard;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Write;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Writer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Carries one manager's writes to the other instances, and theirs to it. Listeners never run on the link's thread. */
final class Sharing implements Replica {

    final Peers peers;

    private final CacheGroup group;
    private final Map<Long, GuardedCache> byName = new ConcurrentHashMap<>();

    Sharing(CacheGroup group, Peers peers) {
        this.group = group;
        this.peers = peers;
    }

    /** Begins with a clear. What the cache holds has no digests, and a running transaction may have missed evicts. */
    void add(GuardedCache cache) {
        // Its section tells an instance that has not made the cache which labels a write concerns.
        cache.nameDigest = Labels.of(cache.section, peers.digest(cache.name));
        byName.put(cache.nameDigest, cache);
        clear(cache.nameDigest);
    }

    /**
     * Call it before the write is recorded. That record then voids each value which was fetched before the peers knew,
     * and the record made here voids each value which would be sent after they knew.
     */
    void beforeWrite(long label, Change change, Writer writer) {
        if (peers.sharesValues()) {
            group.ledger.record(label, change, writer);
            peers.beforeWrite(label);
        }
    }

    /** Whether a fetched value may rest on the key by another label, since each instance makes up its own for that key. */
    boolean isUnnamed(Invalidation invalidation) {
        Key key = invalidation instanceof Invalidation.OfKey one
                ? one.key()
                : invalidation instanceof Invalidation.OfChangedKey changed ? changed.key() : null;
        return key != null && key.digest() == Peers.NO_DIGEST && peers.sharesValues();
    }

    /** @param loadedByHand the put that made the change, if that followed its caller's miss */
    void announce(GuardedCache cache, Invalidation invalidation, @Nullable Write loadedByHand) {
        if (loadedByHand != null) {
            peers.loaded(cache.nameDigest, loadedByHand.key().digest(), loadedByHand.value());
        } else if (invalidation instanceof Invalidation.OfKey one) {
            peers.written(cache.nameDigest, one.key().digest());
        } else if (invalidation instanceof Invalidation.OfChangedKey changed) {
            peers.written(cache.nameDigest, changed.key().digest());
        } else if (invalidation instanceof Invalidation.Matching) {
            peers.evictedByPredicate(cache.nameDigest);
        } else {
            peers.cleared(cache.nameDigest);
        }
    }

    @Override
    public void evict(long cache, long key) {
        apply(cache, new Invalidation.OfDigest(key), Labels.of(Labels.section(cache), key));
    }

    @Override
    public boolean holds(long cache, long key, @Nullable Object value) {
        GuardedCache named = byName.get(cache);
        return named != null && named.entries.holds(key, value);
    }

    @Override
    public void clear(long cache) {
        apply(cache, Invalidation.ALL, Labels.someKey(Labels.section(cache)));
    }

    @Override
    public void distrust(long cache) {
        GuardedCache named = byName.get(cache);
        if (named != null && !named.isPlainStore()) {
            clear(cache);
        } else {
            evictFetched(Labels.someKey(Labels.section(cache)));
        }
    }

    @Override
    public void evictLabel(long label) {
        Notifications.inBackground(() -> group.evictLabelHere(label, Writer.NOBODY));
    }

    /** A load may read one cache that is not cleared yet, and fill another that is. Open labels keep that value out. */
    @Override
    public void clearAll() {
        List<GuardedCache> distrusted =
                byName.values().stream().filter(cache -> !cache.isPlainStore()).toList();
        distrusted.forEach(cache -> group.ledger.open(Labels.clear(cache.section)));
        Notifications.inBackground(() -> {
            try {
                distrusted.forEach(
                        cache -> cache.entries.invalidate(Invalidation.ALL, RemovalReason.REMOTE, Guard.NONE));
            } finally {
                distrusted.forEach(
                        cache -> group.ledger.close(Labels.clear(cache.section), Change.EVICT, Writer.NOBODY));
            }
        });
    }

    private void apply(long name, Invalidation invalidation, long label) {
        GuardedCache cache = byName.get(name);
        if (cache != null) {
            Notifications.inBackground(() -> cache.entries.invalidate(
                    invalidation, RemovalReason.REMOTE, new Author(cache, Change.EVICT).local()));
        } else {
            evictFetched(label);
        }
    }

    /** A value that another instance computed may rest on a cache which this instance has never used. */
    private void evictFetched(long label) {
        if (peers.sharesValues()) {
            evictLabel(label);
        }
    }
}
