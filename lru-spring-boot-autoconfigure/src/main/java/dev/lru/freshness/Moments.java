package dev.lru.freshness;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A logical clock, which orders writes against the beginnings of work. Managers share it as they share the system's
 * clock, so that a transaction needs one beginning for all of them.
 */
public final class Moments {

    /** Later than every write: work that began then can lose to none. */
    static final long NEVER = Long.MAX_VALUE;

    private static final AtomicLong CLOCK = new AtomicLong(1);

    private Moments() {}

    /** Whatever is written from now on has a later moment. */
    public static long now() {
        return CLOCK.get();
    }

    /** A moment of its own, which can also serve as a name. */
    public static long next() {
        return CLOCK.incrementAndGet();
    }
}
