package dev.lru.contract;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Outcome;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import dev.lru.contract.SimulatedCache.Entry;
import dev.lru.core.order.KeepRecent;
import java.time.Duration;
import java.util.Optional;

/**
 * Counts the hits and the load time that recorded traffic would have had under other bounds, in constant time a step.
 *
 * <p>Under other bounds the application would have loaded at other moments. Where the recording hit and this cache
 * misses, no put follows, so the get fills at once, and costs what that key's last load did. Where the recording missed and this cache hits, the put that
 * follows would never have happened, so it is left out. Where both miss, only a recorded put fills, since the
 * application may have chosen not to store the result.
 */
final class Simulation {

    private final Bounds settings;
    private final KeepRecent keepRecent;
    private final RecordedLoads loads;
    private SimulatedCache cache;
    private long requests;
    private long hits;
    private double loadNanos;

    /** Loads of keys that the recording had never loaded so far. Each costs the mean of the whole recording. */
    private long unknownLoads;

    Simulation(Bounds settings, KeepRecent keepRecent, RecordedLoads loads) {
        this.settings = settings;
        this.keepRecent = keepRecent;
        this.loads = loads;
        this.cache = new SimulatedCache(settings, keepRecent);
    }

    /** One key of a plain list: a get, and a put if it misses. */
    void request(String key) {
        get(key, Outcome.UNKNOWN, 1);
    }

    void apply(CacheAction operation) {
        if (operation instanceof Get get) {
            get(get.key(), get.outcome(), get.weight());
        } else if (operation instanceof Put put) {
            put(put);
        } else if (operation instanceof Remove remove) {
            cache.remove(remove.key());
        } else if (operation instanceof Advance advance) {
            cache.advance(advance.nanos());
        } else {
            // Clearing in place would cost the table's size each time, however few entries it holds.
            cache = new SimulatedCache(settings, keepRecent);
        }
    }

    ReplayResult result() {
        Optional<Duration> loadTime =
                loads.meanNanos().map(mean -> Duration.ofNanos(Math.round(loadNanos + unknownLoads * mean)));
        return new ReplayResult(requests, hits, loadTime);
    }

    private void get(Object key, Outcome recorded, long weight) {
        requests++;
        Entry entry = cache.get(key);
        if (entry != null) {
            hits++;
            entry.skipsNextPut = recorded == Outcome.MISS;
        } else if (recorded != Outcome.MISS) {
            long nanos = loads.lastNanos(key);
            unknownLoads += nanos == Put.UNTIMED ? 1 : 0;
            store(key, weight, nanos);
        }
    }

    private void put(Put put) {
        Entry entry = cache.peek(put.key());
        if (entry != null && entry.skipsNextPut) {
            entry.skipsNextPut = false;
        } else {
            store(put.key(), put.value().weight(), put.loadNanos());
        }
    }

    private void store(Object key, long weight, long nanos) {
        loadNanos += nanos == Put.UNTIMED ? 0 : (double) nanos;
        cache.put(key, weight, nanos);
    }
}
