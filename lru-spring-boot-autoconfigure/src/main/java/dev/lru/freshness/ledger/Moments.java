package dev.lru.freshness.ledger;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A logical clock, which orders writes against the beginnings of work. Managers share it as they share the system's
 * clock, so that a transaction needs one beginning for all of them.
 */
public final class Moments {

    /** Later than every write, so work that began then loses to none. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final AtomicLong CLOCK = new AtomicLong(1);

    private Moments() {}

    /** Whatever is written from now on has a later moment. */
    public static long now() {
        return CLOCK.get();
    }

    /** A moment that nobody else has. */
    public static long next() {
        return CLOCK.incrementAndGet();
    }
}
