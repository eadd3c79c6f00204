package dev.lru.contract;

import dev.lru.contract.CacheAction.Put;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The load times that a list has shown so far. They price a miss in the replay where the recording had a hit. */
final class RecordedLoads {

    /** As many as a recording can hold. Past that, the key loaded longest ago is forgotten. */
    private static final int MAX_KEYS = 1_000_000;

    private final Map<Object, Long> lastNanos = new LinkedHashMap<>();
    private double totalNanos;
    private long count;

    void note(CacheAction operation) {
        if (operation instanceof Put put && put.isTimed()) {
            totalNanos += (double) put.loadNanos();
            count++;
            lastNanos.remove(put.key());
            lastNanos.put(put.key(), put.loadNanos());
            if (lastNanos.size() > MAX_KEYS) {
                lastNanos.remove(lastNanos.keySet().iterator().next());
            }
        }
    }

    long lastNanos(Object key) {
        return lastNanos.getOrDefault(key, Put.UNTIMED);
    }

    Optional<Double> meanNanos() {
        return count == 0 ? Optional.empty() : Optional.of(totalNanos / count);
    }
}
