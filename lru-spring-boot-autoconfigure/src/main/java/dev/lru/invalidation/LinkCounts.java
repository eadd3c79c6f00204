package dev.lru.invalidation;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** A counter for each {@link LinkEvent}. */
@SuppressWarnings("EnumOrdinal")
final class LinkCounts {

    private final AtomicLongArray counts = new AtomicLongArray(LinkEvent.values().length);

    void add(LinkEvent event) {
        counts.incrementAndGet(event.ordinal());
    }

    /** Counts the keys and the tags among the evictions. */
    void add(List<Eviction> evictions, LinkEvent key, LinkEvent tag) {
        for (Eviction eviction : evictions) {
            switch (eviction.reach()) {
                case KEY, LOADED_KEY -> add(key);
                case LABEL -> add(tag);
                case CACHE, UNNAMED_KEYS -> {}
            }
        }
    }

    long get(LinkEvent event) {
        return counts.get(event.ordinal());
    }
}
