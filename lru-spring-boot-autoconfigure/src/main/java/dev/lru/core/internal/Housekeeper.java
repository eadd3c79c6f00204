package dev.lru.core.internal;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one background thread, which advances the tick and releases expired entries of idle caches. It runs only while
 * some cache that needs it is open and reachable.
 */
final class Housekeeper {

    static final long TICK_NANOS = 100_000_000;
    static final long ORIGIN = System.nanoTime();

    private static final long STOP_MILLIS = 1_000;

    /** Whether each cache has entries that expire. Guards {@link #thread} too. */
    private static final Map<GuardedStore<?>, Boolean> CACHES = new WeakHashMap<>();

    private static @Nullable Thread thread;
    private static volatile int tick;

    private Housekeeper() {}

    static int tick() {
        return tick;
    }

    static int tickAt(long nanos) {
        return (int) (nanos / TICK_NANOS);
    }

    static void serve(GuardedStore<?> cache, boolean expires) {
        synchronized (CACHES) {
            CACHES.put(cache, expires);
            if (thread == null) {
                advanceTick();
                // It outlives its creator, so it inherits neither thread locals nor a class loader.
                thread = new Thread(null, Housekeeper::run, "lru-housekeeper", 0, false);
                thread.setContextClassLoader(Housekeeper.class.getClassLoader());
                thread.setDaemon(true);
                thread.start();
            }
        }
    }

    /** After the last cache, waits for the thread to end, so that a closed application leaves none behind. */
    static void dismiss(GuardedStore<?> cache) {
        Thread stopping;
        synchronized (CACHES) {
            if (CACHES.remove(cache) == null || !CACHES.isEmpty()) {
                return;
            }
            stopping = thread;
            thread = null;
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
        while (makeRound()) {
            // A listener may have left this thread interrupted, and then it would not park.
            boolean unused = Thread.interrupted();
            LockSupport.parkNanos(TICK_NANOS);
        }
    }

    /** Returns false when this thread is no longer needed. */
    private static boolean makeRound() {
        List<GuardedStore<?>> expiring = new ArrayList<>();
        synchronized (CACHES) {
            if (thread != Thread.currentThread()) {
                return false;
            }
            if (CACHES.isEmpty()) {
                thread = null;
                return false;
            }
            advanceTick();
            CACHES.forEach((cache, expires) -> {
                if (expires) {
                    expiring.add(cache);
                }
            });
        }
        for (GuardedStore<?> cache : expiring) {
            try {
                cache.releaseExpired();
            } catch (RuntimeException | Error failure) {
                System.getLogger(Housekeeper.class.getName())
                        .log(Level.WARNING, "Expired entries could not be released", failure);
            }
        }
        return true;
    }

    private static void advanceTick() {
        tick = tickAt(System.nanoTime() - ORIGIN);
    }
}
