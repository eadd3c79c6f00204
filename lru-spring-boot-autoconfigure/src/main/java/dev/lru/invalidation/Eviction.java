package dev.lru.invalidation;

import dev.lru.freshness.ledger.Labels;

/** One thing that the other instances must drop. Each number is a digest, or zero if the reach has no use for it. */
record Eviction(Reach reach, long cache, long key, long value) {

    /** The label that this writes. A cache's digest is itself a label of the cache's section. */
    long label() {
        return switch (reach) {
            case KEY, LOADED_KEY -> Labels.of(Labels.section(cache), key);
            case LABEL -> key;
            case CACHE, UNNAMED_KEYS -> Labels.someKey(Labels.section(cache));
        };
    }

    /** The order of the constants is part of the {@link MessageFormat}. */
    enum Reach {
        KEY,
        /** A key that was put after a miss. A copy with the same value may stay. */
        LOADED_KEY,
        /** The tag's digest stands in the key's place. */
        LABEL,
        /** The application cleared the cache. */
        CACHE,
        /** Keys of the cache were written, but cannot be named. */
        UNNAMED_KEYS
    }
}
