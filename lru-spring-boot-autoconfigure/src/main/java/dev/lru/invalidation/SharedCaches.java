package dev.lru.invalidation;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.WriteListener;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * The caches whose writes travel. As a post-processor it joins each {@link LruCacheManager} before any bean can use it,
 * so even a write made during start-up waits in the outbox for the {@link InvalidationLink}.
 */
public final class SharedCaches implements BeanPostProcessor {

    private final Counts counts = new Counts();
    private final Outbox outbox = new Outbox(counts);
    // A list, because two managers may each have a cache of one name.
    private final Map<Long, List<Engine<Object, Object>>> engines = new ConcurrentHashMap<>();

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof LruCacheManager manager) {
            add(manager);
        }
        return bean;
    }

    /** Shares the manager's present and future caches. */
    public void add(LruCacheManager manager) {
        manager.forEachCache(this::add);
    }

    private void add(LruCache cache) {
        long name = KeyDigest.of(cache.getName());
        Engine<Object, Object> engine = Engine.of(cache.getNativeCache());
        engines.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>()).add(engine);
        // Sharing begins with a clear, which covers evictions dropped so far: a running transaction may hold their
        // rows.
        engine.share(KeyDigest::of, new WriteListener() {
            @Override
            public void written(long key) {
                if (key == KeyDigest.NONE) {
                    counts.add(LinkEvent.UNSTABLE_KEY);
                    outbox.clear(name);
                } else {
                    outbox.evict(name, key);
                }
            }

            @Override
            public void cleared() {
                outbox.clear(name);
            }
        });
    }

    /** A cache that this instance has not made holds nothing, so its evictions are dropped. */
    void apply(Eviction eviction) {
        for (Engine<Object, Object> engine : engines.getOrDefault(eviction.cache(), List.of())) {
            if (eviction.isClear()) {
                engine.clearRemotely();
            }
            for (long key : eviction.keys()) {
                engine.removeRemotely(key);
            }
        }
    }

    void clearAll() {
        engines.values().forEach(named -> named.forEach(Engine::clearRemotely));
    }

    Outbox outbox() {
        return outbox;
    }

    Counts counts() {
        return counts;
    }
}
