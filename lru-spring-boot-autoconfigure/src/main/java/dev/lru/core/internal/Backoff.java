package dev.lru.core.internal;

import java.util.concurrent.locks.LockSupport;

/** How a thread waits for the {@link Gate}. There is no queue, so that an unlock is one plain store. */
final class Backoff {

    private static final int SPINS = 7;
    private static final int YIELDS = 64;
    private static final long PARK_NANOS = 20_000;

    private Backoff() {}

    /** Waits a little longer with each attempt. */
    @SuppressWarnings("ThreadPriorityCheck") // The thread that is awaited may need this very core.
    static void pause(int attempt) {
        if (attempt < SPINS) {
            spin(2 << attempt);
        } else if (attempt < YIELDS) {
            Thread.yield();
        } else {
            park(0);
        }
    }

    static void spin(int times) {
        for (int spin = 0; spin < times; spin++) {
            Thread.onSpinWait();
        }
    }

    /** Gives up the core for about the shortest time that the system allows, and then for this long. */
    static void park(long moreNanos) {
        LockSupport.parkNanos(PARK_NANOS + moreNanos);
    }

    /** Lets waiting threads in between two turns of bulk work. */
    static void giveWay() {
        pause(SPINS - 1);
        pause(SPINS);
    }
}
