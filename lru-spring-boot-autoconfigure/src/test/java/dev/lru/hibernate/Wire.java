package dev.lru.hibernate;

import dev.lru.freshness.guard.Peers;
import dev.lru.freshness.guard.Replica;
import dev.lru.invalidation.SharedCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Carries one instance's writes to another when the test says so. Digests are the real ones. */
final class Wire implements Peers {

    private record Message(long cache, Consumer<Replica> effect) {}

    private static final Peers DIGESTS = new SharedCaches(Duration.ofMinutes(1));

    final List<Replica> receivers = new ArrayList<>();
    private final List<Message> underWay = new ArrayList<>();

    boolean isEmpty() {
        return underWay.isEmpty();
    }

    void deliver() {
        deliver(cache -> true);
    }

    void deliverOnly(String region) {
        deliver(cache -> cache == digest(region));
    }

    private void deliver(LongPredicate caches) {
        underWay.stream()
                .filter(message -> caches.test(message.cache()))
                .forEach(message -> receivers.forEach(message.effect()));
        underWay.removeIf(message -> caches.test(message.cache()));
    }

    @Override
    public long digest(Object key) {
        return DIGESTS.digest(key);
    }

    @Override
    public void loaded(long cache, long key, Object value) {
        written(cache, key);
    }

    @Override
    public void evictedByPredicate(long cache) {
        underWay.add(new Message(cache, replica -> replica.distrust(cache)));
    }

    @Override
    public void written(long cache, long key) {
        if (key == NO_DIGEST) {
            evictedByPredicate(cache);
        } else {
            underWay.add(new Message(cache, replica -> replica.evict(cache, key)));
        }
    }

    @Override
    public void cleared(long cache) {
        underWay.add(new Message(cache, replica -> replica.clear(cache)));
    }

    @Override
    public void labelEvicted(long tag) {
        throw new AssertionError("Regions have no tags");
    }

    @Override
    public void beforeLookup() {}
}
