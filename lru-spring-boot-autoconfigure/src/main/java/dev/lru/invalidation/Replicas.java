package dev.lru.invalidation;

import dev.lru.freshness.Replica;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The caches of all of this instance's managers, as one. */
final class Replicas implements Replica {

    private final List<Replica> replicas = new CopyOnWriteArrayList<>();

    void add(Replica replica) {
        replicas.add(replica);
    }

    @Override
    public void evict(long cache, long key, long unlessValue) {
        replicas.forEach(replica -> replica.evict(cache, key, unlessValue));
    }

    @Override
    public void clear(long cache) {
        replicas.forEach(replica -> replica.clear(cache));
    }

    @Override
    public void evictTag(long tag) {
        replicas.forEach(replica -> replica.evictTag(tag));
    }

    @Override
    public void clearAll() {
        replicas.forEach(Replica::clearAll);
    }
}
