package dev.lru.invalidation;

import dev.lru.freshness.Peers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Describes what batches do. */
final class RecordingReplica {

    private RecordingReplica() {}

    static List<String> callsFor(List<Batch> batches) {
        List<String> calls = new ArrayList<>();
        for (Batch batch : batches) {
            for (Eviction each : batch.evictions()) {
                if (each.isClear()) {
                    calls.add("clear " + each.cache());
                }
                for (int i = 0; i < each.keys().length; i++) {
                    calls.add(describe(each.cache(), each.keys()[i], each.hasValues() ? each.values()[i] : 0));
                }
            }
            Arrays.stream(batch.tags()).forEach(tag -> calls.add("tag " + tag));
        }
        return calls;
    }

    static String describe(long cache, long key, long unlessValue) {
        return cache + "/" + key + (unlessValue == Peers.NO_DIGEST ? "" : " unless " + unlessValue);
    }
}
