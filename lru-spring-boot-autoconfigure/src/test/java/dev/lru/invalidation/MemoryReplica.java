package dev.lru.invalidation;

import dev.lru.freshness.guard.Peers;
import dev.lru.freshness.guard.Replica;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One cache, named {@code books}, that knows the tags of its entries. */
public class MemoryReplica implements Replica {

    private record Entry(String key, Object value, List<Long> tags) {}

    private final Peers peers;
    private final long name;
    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

    public MemoryReplica(Peers peers) {
        this.peers = peers;
        this.name = peers.digest("books");
    }

    /** Stores an entry, and tells the others nothing. */
    public void fill(String key, Object value, String... tags) {
        List<Long> digests = Stream.of(tags).map(peers::digest).toList();
        entries.put(peers.digest(key), new Entry(key, value, digests));
    }

    public void fillAll(String... keys) {
        Stream.of(keys).forEach(key -> fill(key, "loaded"));
    }

    /** A put that follows its caller's own miss. */
    public void putAfterMiss(String key, Object value) {
        fill(key, value);
        peers.loaded(name, peers.digest(key), value);
    }

    public void evictEverywhere(String key) {
        entries.remove(peers.digest(key));
        peers.written(name, peers.digest(key));
    }

    public boolean lookUp(String key) {
        peers.beforeLookup();
        return entries.containsKey(peers.digest(key));
    }

    /** Sorted. This is no lookup, so it never clears. */
    public List<String> keys() {
        return entries.values().stream().map(Entry::key).sorted().toList();
    }

    @Override
    public void evict(long cache, long key) {
        if (cache == name) {
            entries.remove(key);
        }
    }

    @Override
    public boolean holds(long cache, long key, Object value) {
        Entry entry = entries.get(key);
        return cache == name && entry != null && entry.value() == value;
    }

    @Override
    public void distrust(long cache) {
        clear(cache);
    }

    @Override
    public void clear(long cache) {
        if (cache == name) {
            entries.clear();
        }
    }

    @Override
    public void evictLabel(long tag) {
        entries.values().removeIf(entry -> entry.tags().contains(tag));
    }

    @Override
    public void clearAll() {
        entries.clear();
    }
}
