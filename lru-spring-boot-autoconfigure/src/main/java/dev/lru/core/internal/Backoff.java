package dev.lru.core.internal;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a thread waits for the {@link Gate}. There is no queue, so that an unlock is one plain store. With more busy
 * threads than cores, a queue also lengthens the worst wait: each thread in it needs a core before the next is woken.
 */
final class Backoff {

    private static final int FIRST_SPINS = 8;
    private static final int WATCHING_SPINS = 24;
    private static final int SPINNING_ATTEMPTS = 6;

    /** Some microseconds, in which the other thread does enough to repay moving the cache's memory to its core. */
    private static final int SPINS_IF_BUSY = 512;

    /** Some milliseconds, by when the system will have given the awaited thread a core again. */
    private static final int VIRTUAL_SPINNING_ATTEMPTS = 4_096;

    private static final long PARK_NANOS = 20_000;
    private static final int PARK_DOUBLINGS = 6;
    private static final long BRIEF_NANOS = 2_000_000;
    private static final @Nullable Class<?> VIRTUAL_THREAD = virtualThreadClass();

    private Backoff() {}

    /** Waits a little longer with each attempt. It parks and never yields, which would cost it a whole time slice. */
    static void pause(int attempt) {
        // A virtual thread that gives up its carrier goes behind all the others, though none of them holds the word.
        int spinning =
                Thread.currentThread().getClass() == VIRTUAL_THREAD ? VIRTUAL_SPINNING_ATTEMPTS : SPINNING_ATTEMPTS;
        if (attempt < spinning) {
            spin(FIRST_SPINS << Math.min(attempt, SPINNING_ATTEMPTS - 1));
        } else {
            LockSupport.parkNanos(PARK_NANOS << Math.min(attempt - spinning, PARK_DOUBLINGS));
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

    /** Returns false if the condition does not come true in the time that a parked thread needs to wake up. */
    static boolean awaitBriefly(BooleanSupplier condition) {
        long end = System.nanoTime() + BRIEF_NANOS;
        for (int attempt = 0; System.nanoTime() - end < 0; attempt++) {
            if (condition.getAsBoolean()) {
                return true;
            }
            pause(attempt);
        }
        return false;
    }

    private static @Nullable Class<?> virtualThreadClass() {
        return Class.forName(Thread.class.getModule(), "java.lang.VirtualThread");
    }
}
