package dev.lru.diagnostics;

import dev.lru.contract.OperationWriter;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.TrafficListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bounded stretch of one cache's operations, as a list that the contract kit replays. Keys are numbered in the order
 * of their first appearance, and are held only while the recording runs.
 */
public final class Recording {

    public static final int MAX_OPERATIONS = 1_000_000;

    private static final long NANOS_PER_MILLI = 1_000_000;

    private final CacheState cache;
    private final int limit;
    private final StringBuilder text = new StringBuilder();
    private final OperationWriter writer = new OperationWriter(text);
    private @Nullable Map<Object, Integer> keyNumbers = new HashMap<>();
    private int operations;
    private long recordedUntil;

    Recording(CacheState cache, Inspection.@Nullable TimeBounds lifetimes, Bound bound, int limit) {
        this.cache = cache;
        this.limit = limit;
        writer.capacity(bound.capacity()).maxWeight(bound.maxWeight());
        if (lifetimes != null) {
            writer.expireAfterWrite(lifetimes.afterWrite()).expireAfterAccess(lifetimes.afterAccess());
        }
        recordedUntil = cache.now();
    }

    /** Runs under the engine's lock. Returns whether the recording goes on. */
    synchronized boolean accept(TrafficListener.Operation kind, @Nullable Object key, long weight, long loadNanos) {
        Map<Object, Integer> numbers = keyNumbers;
        if (numbers == null) {
            return false;
        }
        recordTime();
        int number = key == null ? 0 : numbers.computeIfAbsent(key, unseen -> numbers.size() + 1);
        switch (kind) {
            case GET -> {
                if (weight < 0) {
                    writer.miss(number);
                } else {
                    writer.hit(number, weight);
                }
            }
            case PUT -> writer.put(number, weight, loadNanos);
            case REMOVE -> writer.remove(number);
            case CLEAR -> writer.clear();
        }
        if (++operations == limit) {
            stop();
        }
        return isRunning();
    }

    /** Time matters only where entries expire; elsewhere the engine's stands still. */
    private void recordTime() {
        long millis = (cache.now() - recordedUntil) / NANOS_PER_MILLI;
        if (millis > 0) {
            writer.advance(Duration.ofMillis(millis));
            recordedUntil += millis * NANOS_PER_MILLI;
        }
    }

    synchronized void stop() {
        keyNumbers = null;
    }

    public synchronized boolean isRunning() {
        return keyNumbers != null;
    }

    public synchronized int operations() {
        return operations;
    }

    public int limit() {
        return limit;
    }

    /** The operations so far. */
    public synchronized String text() {
        return text.toString();
    }
}
