package dev.lru.contract;

import dev.lru.contract.Operation.Advance;
import dev.lru.contract.Operation.Get;
import dev.lru.contract.Operation.Outcome;
import dev.lru.contract.Operation.Put;
import dev.lru.contract.Operation.Remove;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Counts the hits that recorded traffic would have had under other bounds, in constant time a step.
 *
 * <p>Under other bounds the application would have loaded at other moments. Where the recording hit and this cache
 * misses, no put follows, so the get fills at once. Where the recording missed and this cache hits, the put that
 * follows would never have happened, so it is left out. Where both miss, only a recorded put fills, since the
 * application may have chosen not to store the result.
 */
final class Simulation {

    private final Settings settings;
    private Map<Object, Entry> byUse = new LinkedHashMap<>();
    private Set<Entry> byWrite = new LinkedHashSet<>();
    private long totalWeight;
    private long now;
    private long requests;
    private long hits;

    Simulation(Settings settings) {
        this.settings = settings;
    }

    /** One key of a plain list: a get, and a put if it misses. */
    void request(String key) {
        get(key, Outcome.UNKNOWN, 1);
    }

    void apply(Operation operation) {
        if (operation instanceof Get get) {
            get(get.key(), get.outcome(), get.weight());
        } else if (operation instanceof Put put) {
            put(put.key(), put.value().weight());
        } else if (operation instanceof Remove remove) {
            remove(remove.key());
        } else if (operation instanceof Advance advance) {
            now += advance.nanos();
            expire();
        } else {
            // Clearing in place would cost the table's size each time, however few entries it holds.
            byUse = new LinkedHashMap<>();
            byWrite = new LinkedHashSet<>();
            totalWeight = 0;
        }
    }

    ReplayResult result() {
        return new ReplayResult(requests, hits);
    }

    private void get(Object key, Outcome recorded, long weight) {
        requests++;
        Entry entry = byUse.remove(key);
        if (entry != null) {
            hits++;
            entry.usedAt = now;
            entry.skipsNextPut = recorded == Outcome.MISS;
            byUse.put(key, entry);
        } else if (recorded != Outcome.MISS) {
            store(key, weight);
        }
    }

    private void put(Object key, long weight) {
        Entry entry = byUse.get(key);
        if (entry != null && entry.skipsNextPut) {
            entry.skipsNextPut = false;
        } else {
            remove(key);
            store(key, weight);
        }
    }

    private void store(Object key, long weight) {
        long counted = settings.isWeighted() ? weight : 0;
        if (settings.capacity() == 0 || counted > settings.maxWeight() || settings.hasExpired(0, 0)) {
            return;
        }
        while (byUse.size() == settings.capacity() || counted > settings.maxWeight() - totalWeight) {
            remove(byUse.keySet().iterator().next());
        }
        Entry entry = new Entry(key, counted, now);
        byUse.put(key, entry);
        if (settings.isExpiring()) {
            byWrite.add(entry);
        }
        totalWeight += counted;
    }

    private void remove(Object key) {
        Entry entry = byUse.remove(key);
        if (entry != null) {
            byWrite.remove(entry);
            totalWeight -= entry.weight;
        }
    }

    private void expire() {
        expireFromTheHead(byWrite);
        expireFromTheHead(byUse.values());
    }

    private void expireFromTheHead(Iterable<Entry> oldestFirst) {
        while (!byWrite.isEmpty()) {
            Entry oldest = oldestFirst.iterator().next();
            if (!settings.hasExpired(now - oldest.writtenAt, now - oldest.usedAt)) {
                return;
            }
            remove(oldest.key);
        }
    }

    private static final class Entry {
        final Object key;
        final long weight;
        final long writtenAt;
        long usedAt;
        boolean skipsNextPut;

        Entry(Object key, long weight, long now) {
            this.key = key;
            this.weight = weight;
            this.writtenAt = now;
            this.usedAt = now;
        }
    }
}
