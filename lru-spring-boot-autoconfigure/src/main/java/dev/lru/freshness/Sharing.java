package dev.lru.freshness;

import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.RemovalReason;
import dev.lru.core.internal.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Carries one manager's writes to the other instances, and theirs to it. Listeners never run on the link's thread. */
final class Sharing implements Replica {

    final Peers peers;

    private final Freshness freshness;
    private final Map<Long, GuardedCache> byName = new ConcurrentHashMap<>();

    Sharing(Freshness freshness, Peers peers) {
        this.freshness = freshness;
        this.peers = peers;
    }

    /** Begins with a clear. What the cache holds has no digests, and a running transaction may have missed evicts. */
    void add(GuardedCache cache) {
        cache.nameDigest = peers.digest(cache.name());
        cache.entries.share(peers::digest, peers::beforeLookup);
        byName.put(cache.nameDigest, cache);
        apply(cache, Invalidation.ALL, Change.EVICT);
    }

    void announce(Invalidation invalidation, Author author) {
        if (invalidation instanceof Invalidation.OfKey one
                && author.change == Change.PUT_AFTER_MISS
                && author.putsValue) {
            peers.loaded(author.cache.nameDigest, one.key().digest(), author.value);
        } else if (invalidation instanceof Invalidation.OfKey one) {
            peers.written(author.cache.nameDigest, one.key().digest());
        } else if (invalidation instanceof Invalidation.OfChangedKey changed) {
            peers.written(author.cache.nameDigest, changed.key().digest());
        } else if (invalidation instanceof Invalidation.Matching) {
            peers.evictedByPredicate(author.cache.nameDigest);
        } else {
            peers.cleared(author.cache.nameDigest);
        }
    }

    void announceTag(String tag) {
        peers.tagEvicted(peers.digest(tag));
    }

    @Override
    public void evict(long cache, long key) {
        apply(byName.get(cache), new Invalidation.OfDigest(key), Change.EVICT);
    }

    @Override
    public boolean holds(long cache, long key, @Nullable Object value) {
        GuardedCache named = byName.get(cache);
        return named != null && named.entries.holds(key, value);
    }

    @Override
    public void distrust(long cache) {
        clear(cache);
    }

    @Override
    public void clear(long cache) {
        apply(byName.get(cache), Invalidation.ALL, Change.EVICT);
    }

    @Override
    public void evictTag(long tag) {
        long label = Labels.of(Labels.TAGS, tag);
        freshness.journal.record(label, Journal.NOBODY, Change.EVICT);
        Notifications.inBackground(() -> freshness.dependants.evict(label, Journal.NOBODY, Change.EVICT));
    }

    @Override
    public void clearAll() {
        // All are emptied before any pass over dependants, which then finds none.
        List<Runnable> passes = new ArrayList<>();
        Notifications.inBackground(() -> {
            for (GuardedCache cache : byName.values()) {
                Author author = remote(cache, Change.EVICT);
                cache.entries.invalidate(Invalidation.ALL, RemovalReason.REMOTE, new Writer() {
                    @Override
                    public @Nullable Runnable record(Invalidation all) {
                        passes.add(author.record(all));
                        return null;
                    }
                });
            }
            passes.stream().filter(Objects::nonNull).forEach(Runnable::run);
        });
    }

    /** A cache that this instance has not made holds nothing. */
    private static void apply(@Nullable GuardedCache cache, Invalidation invalidation, Change change) {
        if (cache != null) {
            Notifications.inBackground(
                    () -> cache.entries.invalidate(invalidation, RemovalReason.REMOTE, remote(cache, change)));
        }
    }

    private static Author remote(GuardedCache cache, Change change) {
        Author author = new Author(cache, Journal.NOBODY, change);
        author.local = true;
        return author;
    }
}
