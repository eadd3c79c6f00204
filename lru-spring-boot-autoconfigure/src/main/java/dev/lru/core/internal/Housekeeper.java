package dev.lru.core.internal;

import dev.lru.core.load.Daemons;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one background thread, which advances the tick, releases expired entries of idle caches, and looks after work
 * whose end nobody reports. It runs none of the application's code, and only while it has something to do.
 */
public final class Housekeeper {

    static final long TICK_NANOS = 100_000_000;
    public static final int TICKS_IN_A_MINUTE = (int) (60_000_000_000L / TICK_NANOS);

    static final long ORIGIN = System.nanoTime() - 1;

    private static final long STOP_MILLIS = 1_000;

    /** Guards the two fields below too. */
    private static final Set<Inspector> CACHES = Collections.newSetFromMap(new WeakHashMap<>());

    private static final Queue<BooleanSupplier> CHORES = new ConcurrentLinkedQueue<>();
    private static @Nullable Thread thread;
    private static volatile int tick;

    private Housekeeper() {}

    /** Tenths of a second. They advance while any cache is in a manager. */
    public static int tick() {
        return tick;
    }

    static int tickAt(long nanos) {
        return (int) (nanos / TICK_NANOS);
    }

    static void serve(Inspector cache) {
        synchronized (CACHES) {
            CACHES.add(cache);
            start();
        }
    }

    /** Runs the chore ten times a second until it returns true. */
    public static void repeatUntil(BooleanSupplier chore) {
        synchronized (CACHES) {
            CHORES.add(chore);
            start();
        }
    }

    private static void start() {
        if (thread == null) {
            advanceTick();
            Thread started = Daemons.newThread(Housekeeper::run, "housekeeper");
            started.start();
            thread = started;
        }
    }

    /** After the last cache, waits for the thread to end, so that a closed application leaves none behind. */
    static void dismiss(Inspector cache) {
        Thread stopping;
        synchronized (CACHES) {
            if (!CACHES.remove(cache) || !CACHES.isEmpty()) {
                return;
            }
            stopping = thread;
            thread = null;
            CHORES.clear();
        }
        if (stopping != null && stopping != Thread.currentThread()) {
            LockSupport.unpark(stopping);
            try {
                stopping.join(STOP_MILLIS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void run() {
        for (boolean needed = true; needed; LockSupport.parkNanos(needed ? TICK_NANOS : 0)) {
            try {
                // An interrupt would keep this thread from parking.
                boolean unused = Thread.interrupted();
                needed = makeRound();
            } catch (OutOfMemoryError passing) {
                // The next round may find room.
            }
        }
    }

    /** Returns false when this thread is no longer needed. */
    private static boolean makeRound() {
        List<Inspector> caches;

        synchronized (CACHES) {
            if (thread != Thread.currentThread()) {
                return false;
            }
            if (CACHES.isEmpty() && CHORES.isEmpty()) {
                thread = null;
                return false;
            }
            advanceTick();
            caches = new ArrayList<>(CACHES);
        }
        CHORES.removeIf(Housekeeper::attempt);
        for (Inspector cache : caches) {
            attempt(() -> {
                cache.makeRound();
                return true;
            });
        }
        return true;
    }

    private static boolean attempt(BooleanSupplier chore) {
        boolean[] done = {false};
        try {
            Notifications.inBackground(() -> done[0] = chore.getAsBoolean());
        } catch (RuntimeException | Error failure) {
            System.getLogger(Housekeeper.class.getName())
                    .log(System.Logger.Level.WARNING, "The cache's background work failed", failure);
        }
        return done[0];
    }

    private static void advanceTick() {
        tick = tickAt(System.nanoTime() - ORIGIN);
    }
}
