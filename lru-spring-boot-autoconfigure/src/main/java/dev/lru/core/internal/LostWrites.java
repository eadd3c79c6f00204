package dev.lru.core.internal;

/**
 * An {@code Error} can stop a put or an evict halfway, after its source has changed. There may be no stack or heap left
 * to mend that, or to find out which caches it concerns. So every cache in a manager starts empty, by its next lookup.
 */
public final class LostWrites {

    /** Raise it in the catch block itself: a call, even to an atomic number, could fail too. */
    public static volatile int count;

    private LostWrites() {}
}
