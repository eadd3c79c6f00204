package dev.lru.core.internal;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** How a thread waits for the {@link Gate}. There is no queue, so that an unlock is one plain store. */
final class Backoff {

    private static final int FIRST_SPINS = 8;
    private static final int WATCHING_SPINS = 24;
    private static final int SPINNING_ATTEMPTS = 6;

    /** Some microseconds, in which the other thread does enough to repay moving the cache's memory to its core. */
    private static final int SPINS_IF_BUSY = 512;

    private static final int YIELDING_ATTEMPTS = 64;
    /** Some milliseconds, by when the system will have given the awaited thread a core again. */
    private static final int VIRTUAL_SPINNING_ATTEMPTS = 4_096;

    private static final long PARK_NANOS = 20_000;
    private static final @Nullable Class<?> VIRTUAL_THREAD = virtualThreadClass();

    private Backoff() {}

    /** Waits a little longer with each attempt. */
    @SuppressWarnings("ThreadPriorityCheck") // The thread that is awaited may need this very core.
    static void pause(int attempt) {
        // A virtual thread that gives up its carrier goes behind all the others, though none of them holds the word.
        boolean virtual = Thread.currentThread().getClass() == VIRTUAL_THREAD;
        if (attempt < (virtual ? VIRTUAL_SPINNING_ATTEMPTS : SPINNING_ATTEMPTS)) {
            spin(FIRST_SPINS << Math.min(attempt, SPINNING_ATTEMPTS - 1));
        } else if (attempt < YIELDING_ATTEMPTS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(PARK_NANOS);
        }
    }

    /**
     * Follows a lost race for the word. Threads that both do nothing else would pass its cache line to and fro at every
     * step, which costs several times what a hit does. So if the word keeps changing, the loser spins a little longer, once.
     */
    static void afterCollision(LongSupplier word) {
        spin(FIRST_SPINS);
        long first = word.getAsLong();
        spin(WATCHING_SPINS);
        if (word.getAsLong() != first) {
            spin(SPINS_IF_BUSY);
        }
    }

    private static void spin(int times) {
        for (int spin = 0; spin < times; spin++) {
            Thread.onSpinWait();
        }
    }

    /** Lets waiting threads in between two turns of bulk work. */
    static void giveWay() {
        pause(SPINNING_ATTEMPTS - 1);
        pause(SPINNING_ATTEMPTS);
    }

    private static @Nullable Class<?> virtualThreadClass() {
        return Class.forName(Thread.class.getModule(), "java.lang.VirtualThread");
    }
}
