package dev.lru.core.internal;

import dev.lru.core.LruClock;

/**
 * One cache's time, in two grades. Expiry reads the clock itself. Ages that are only shown to an operator use ticks,
 * since reading the system clock costs more than the rest of a write.
 */
final class Timekeeper {

    private final LruClock clock;
    private final boolean system;
    private final long origin;

    Timekeeper(LruClock clock) {
        this.clock = clock;
        system = clock == LruClock.SYSTEM;
        origin = system ? Housekeeper.ORIGIN : clock.nanoTime() - 1;
    }

    /** Above 0, which can so mean no time, and so that sums of times can stop at {@link Lifetimes#NEVER}. */
    long nanos() {
        return (system ? System.nanoTime() : clock.nanoTime()) - origin;
    }

    /** On the system clock, this advances only while the housekeeper serves some cache. */
    int tick() {
        return system ? Housekeeper.tick() : Housekeeper.tickAt(nanos());
    }

    long nanosSince(int tick) {
        return Integer.toUnsignedLong(Housekeeper.tickAt(nanos()) - tick) * Housekeeper.TICK_NANOS;
    }
}
