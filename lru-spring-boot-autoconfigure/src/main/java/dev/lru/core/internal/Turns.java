package dev.lru.core.internal;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Lets threads that saturate a cache take turns. Passing the gate's word between cores can cost several times what a
 * hit does, and then one thread alone gets more done than all together.
 *
 * <p>Now and then after a collision, a thread watches the others for a moment. It stands aside, once, only if they are
 * very busy and get on faster without it. Its fields are read and written racily: they only steer that guess.
 */
final class Turns {

    /** The tally of work wraps after this. */
    static final int MOST_WORK = (1 << 12) - 1;

    private static final int COLLISIONS_FOR_EACH_WATCH = 8;
    private static final int WATCH_SPINS = 32;

    /** Watches further apart than this mean that collisions are too rare to matter. */
    private static final long LONGEST_GAP_NANOS = 30_000;

    /** The others count as very busy if a unit of work takes them no longer than this. */
    private static final long BUSY_NANOS = 150;

    private static final long FIRST_WAIT_NANOS = 100_000;

    /** Long enough to repay moving the cache's arrays from one core's memory cache to another's. */
    private static final long LONGEST_WAIT_NANOS = 16 * FIRST_WAIT_NANOS;

    /** A thread that has not stood aside for this long is no longer taken for one of those that saturate. */
    private static final long FORGET_NANOS = 8 * LONGEST_WAIT_NANOS;

    /** When this thread last stood aside, and for how long. A JDK type pins no class loader. */
    private static final ThreadLocal<long[]> LAST_WAIT = ThreadLocal.withInitial(() -> new long[2]);

    private final IntSupplier work;
    private final LongSupplier clock;
    private final LongConsumer park;
    private long lastNanos;
    private int lastWork;

    /** @param work a wrapping tally of what the cache has done, in hits or their like */
    Turns(IntSupplier work, LongSupplier clock, LongConsumer park) {
        this.work = work;
        this.clock = clock;
        this.park = park;
    }

    void collided() {
        if (ThreadLocalRandom.current().nextInt(COLLISIONS_FOR_EACH_WATCH) != 0) {
            return;
        }
        int startWork = work.getAsInt();
        long start = clock.getAsLong();
        int workTogether = (startWork - lastWork) & MOST_WORK;
        long nanosTogether = start - lastNanos;
        if (nanosTogether <= 0 || nanosTogether > LONGEST_GAP_NANOS) {
            note(start, startWork);
            return;
        }
        Backoff.spin(WATCH_SPINS);
        long end = clock.getAsLong();
        int endWork = work.getAsInt();
        note(end, endWork);
        int workAlone = (endWork - startWork) & MOST_WORK;
        long nanosAlone = end - start;
        if (workAlone * BUSY_NANOS > nanosAlone && workAlone * nanosTogether > workTogether * nanosAlone) {
            standAside(end);
        }
    }

    /** The wait doubles for a thread that keeps coming back, so one that only passes by loses little. */
    private void standAside(long now) {
        long[] last = LAST_WAIT.get();
        long doubled = now - last[0] < FORGET_NANOS ? 2 * last[1] : 0;
        last[0] = now;
        last[1] = Math.min(Math.max(doubled, FIRST_WAIT_NANOS), LONGEST_WAIT_NANOS);
        park.accept(last[1]);
    }

    private void note(long nanos, int tally) {
        lastNanos = nanos;
        lastWork = tally;
    }
}
