package dev.lru.invalidation;

import dev.lru.freshness.guard.Replica;
import dev.lru.invalidation.Eviction.Reach;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The caches of all of this instance's managers, as one. */
final class Replicas {

    private final List<Replica> replicas = new CopyOnWriteArrayList<>();
    private final LoadedValues loaded;

    Replicas(LoadedValues loaded) {
        this.loaded = loaded;
    }

    void add(Replica replica) {
        replicas.add(replica);
    }

    void apply(Eviction eviction) {
        long cache = eviction.cache();
        long key = eviction.key();
        boolean spared = false;
        for (Replica replica : replicas) {
            if (eviction.reach() == Reach.LOADED_KEY && loaded.isHeldBy(replica, cache, key, eviction.value())) {
                spared = true;
                continue;
            }
            switch (eviction.reach()) {
                case KEY, LOADED_KEY -> replica.evict(cache, key);
                case LABEL -> replica.evictLabel(key);
                case CACHE -> replica.clear(cache);
                case UNNAMED_KEYS -> replica.distrust(cache);
            }
        }
        if (!spared) {
            loaded.forget(eviction.reach(), cache, key);
        }
    }

    /** Twice, since a load may refill a cleared cache through another that still has the old row. */
    void clearAll() {
        loaded.forgetAll();
        replicas.forEach(Replica::clearAll);
        replicas.forEach(Replica::clearAll);
    }
}
