package dev.lru.invalidation;

import dev.lru.freshness.Peers;
import dev.lru.freshness.Replica;
import java.util.ArrayList;
import java.util.List;

/** Describes what batches do. */
final class RecordingReplica implements Replica {

    private final List<String> calls = new ArrayList<>();

    static List<String> callsFor(List<Batch> batches) {
        RecordingReplica replica = new RecordingReplica();
        batches.forEach(batch -> batch.applyTo(replica));
        return replica.calls;
    }

    static String describe(long cache, long key, long unlessValue) {
        return cache + "/" + key + (unlessValue == Peers.NO_DIGEST ? "" : " unless " + unlessValue);
    }

    @Override
    public void evict(long cache, long key, long unlessValue) {
        calls.add(describe(cache, key, unlessValue));
    }

    @Override
    public void clear(long cache) {
        calls.add("clear " + cache);
    }

    @Override
    public void evictTag(long tag) {
        calls.add("tag " + tag);
    }

    @Override
    public void clearAll() {
        calls.add("clear all");
    }
}
