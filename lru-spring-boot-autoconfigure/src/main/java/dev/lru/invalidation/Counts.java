package dev.lru.invalidation;

import java.util.concurrent.atomic.AtomicLongArray;

/** A counter for each {@link LinkEvent}. */
@SuppressWarnings("EnumOrdinal")
final class Counts {

    private final AtomicLongArray counts = new AtomicLongArray(LinkEvent.values().length);

    void add(LinkEvent event) {
        add(event, 1);
    }

    void add(LinkEvent event, long amount) {
        counts.addAndGet(event.ordinal(), amount);
    }

    long get(LinkEvent event) {
        return counts.get(event.ordinal());
    }
}
