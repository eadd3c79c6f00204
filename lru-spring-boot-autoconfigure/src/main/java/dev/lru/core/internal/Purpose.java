package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/** What a lookup is for. */
public enum Purpose {
    GET,

    /** A load follows a miss, and counts it. An entry that is due for its refresh is left to that load. */
    LOAD,

    /**
     * Like {@link #LOAD}, for one of many keys. Only such a lookup finds that a key has no row: a method for one key
     * might throw instead.
     */
    BULK_LOAD;

    /** How the load that follows stores this value. */
    public Write.Kind fillOf(@Nullable Object value) {
        return this == BULK_LOAD && value == null ? Write.Kind.NO_ROW : Write.Kind.FILL;
    }

    public boolean accepts(Entry entry) {
        return !entry.rowless() || this == BULK_LOAD;
    }
}
