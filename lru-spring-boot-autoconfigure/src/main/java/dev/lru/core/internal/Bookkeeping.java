package dev.lru.core.internal;

/** The bytes that the cache itself spends, with the spare room that its tables usually have. */
public final class Bookkeeping {

    /** For every entry. */
    public static final int ENTRY = 56;

    // For an entry that uses the feature.
    static final int LEARNED_ORDER = 40;
    static final int EXPIRY = 32;
    static final int DIGESTS = 28;
    static final int LABELS = 60;
    static final int EACH_LABEL = 100;

    /** For a cache that is in a manager, whatever it holds. */
    static final int CACHE = 4_096;

    static final int CACHE_WITH_LEARNED_ORDER = CACHE + 7_168;

    private Bookkeeping() {}
}
