package dev.lru.invalidation;

import dev.lru.freshness.Replica;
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

    void evict(long cache, long key, long unlessValue) {
        boolean spared = false;
        for (Replica replica : replicas) {
            if (loaded.isHeldBy(replica, cache, key, unlessValue)) {
                spared = true;
            } else {
                replica.evict(cache, key);
            }
        }
        if (!spared) {
            loaded.forget(cache, key);
        }
    }

    void clear(long cache) {
        loaded.forget(cache);
        replicas.forEach(replica -> replica.clear(cache));
    }

    void evictTag(long tag) {
        replicas.forEach(replica -> replica.evictTag(tag));
    }

    void clearAll() {
        loaded.forgetAll();
        replicas.forEach(Replica::clearAll);
    }
}
