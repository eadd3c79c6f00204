package dev.lru.audit;

/** The provider that a cache or a cache manager belongs to. */
enum Owner {
    OURS,
    OTHER,
    /** Caching is off. */
    NONE,
    /** The manager has no cache of that name. */
    MISSING,
    /** The application's code chooses at each call. */
    UNKNOWN
}
