package dev.lru.freshness.guard;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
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
        cache.nameDigest = peers.digest(cache.name);
        byName.put(cache.nameDigest, cache);
        clear(cache.nameDigest);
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
        apply(byName.get(cache), new Invalidation.OfDigest(key));
    }

    @Override
    public boolean holds(long cache, long key, @Nullable Object value) {
        GuardedCache named = byName.get(cache);
        return named != null && named.entries.holds(key, value);
    }

    @Override
    public void clear(long cache) {
        apply(byName.get(cache), Invalidation.ALL);
    }

    @Override
    public void distrust(long cache) {
        GuardedCache named = byName.get(cache);
        if (named != null && !named.isPlainStore()) {
            clear(cache);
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

    /** A cache that this instance has not made holds nothing. */
    private static void apply(@Nullable GuardedCache cache, Invalidation invalidation) {
        if (cache != null) {
            Notifications.inBackground(() -> cache.entries.invalidate(
                    invalidation, RemovalReason.REMOTE, new Author(cache, Change.EVICT).local()));
        }
    }
}
