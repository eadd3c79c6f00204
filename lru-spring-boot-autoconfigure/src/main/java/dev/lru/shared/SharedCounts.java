package dev.lru.shared;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What one shared cache counts. */
public final class SharedCounts {

    /** Each name, in camel case, is also a field of the endpoint. */
    public enum Count {
        /** Redis had a value. */
        HITS,
        /** Redis had none, or did not answer in time. */
        MISSES,
        /** A value was sent to Redis. */
        STORES,
        /** A caller waited for another instance's load. */
        WAITS,
        /** A value could not make the round trip. */
        UNFIT_VALUES,
        /** A key had no stable form. */
        UNFIT_KEYS,
        /** A stored value was damaged, or its classes had changed. */
        UNREADABLE
    }

    private final String manager;
    private final String cache;
    private final Map<Count, LongAdder> counts = new EnumMap<>(Count.class);

    SharedCounts(String manager, String cache) {
        this.manager = manager;
        this.cache = cache;
        for (Count count : Count.values()) {
            counts.put(count, new LongAdder());
        }
    }

    public String manager() {
        return manager;
    }

    public String cache() {
        return cache;
    }

    public long get(Count count) {
        return requireNonNull(counts.get(count)).sum();
    }

    void add(Count count) {
        requireNonNull(counts.get(count)).increment();
    }
}
