package dev.lru.invalidation;

import dev.lru.cache.LruCache;
import dev.lru.cache.LruCacheManager;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.WriteListener;
import dev.lru.freshness.Peers;
import dev.lru.freshness.Replica;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Adapts a manager whose engines know no tags or value digests: a tag clears, and a key goes whatever its value. */
final class EngineReplica implements Replica {

    private final Map<Long, Engine<Object, Object>> engines = new ConcurrentHashMap<>();

    EngineReplica(LruCacheManager manager, Peers peers) {
        manager.forEachCache(cache -> share(cache, peers));
    }

    private void share(LruCache cache, Peers peers) {
        long name = peers.digest(cache.getName());
        Engine<Object, Object> engine = Engine.of(cache.getNativeCache());
        engines.put(name, engine);
        // Sharing begins with a clear, which covers evictions dropped so far: a running transaction may hold their
        // rows.
        engine.share(peers::digest, new WriteListener() {
            @Override
            public void written(long key) {
                peers.written(name, key, Peers.NO_DIGEST);
            }

            @Override
            public void cleared() {
                peers.cleared(name);
            }
        });
    }

    @Override
    public void evict(long cache, long key, long unlessValue) {
        Engine<Object, Object> engine = engines.get(cache);
        if (engine != null) {
            engine.removeRemotely(key);
        }
    }

    @Override
    public void clear(long cache) {
        Engine<Object, Object> engine = engines.get(cache);
        if (engine != null) {
            engine.clearRemotely();
        }
    }

    @Override
    public void evictTag(long tag) {
        clearAll();
    }

    @Override
    public void clearAll() {
        engines.values().forEach(Engine::clearRemotely);
    }
}
