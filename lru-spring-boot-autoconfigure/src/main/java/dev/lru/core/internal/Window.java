package dev.lru.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of work, such as a transaction, that does not know in advance which keys it will store. While any window
 * is open, caches log their writes, so that the work can ask whether somebody else has written a key since it began.
 */
public final class Window {

    /** Beyond this many, the oldest window is taken for abandoned: it stops being tracked and loses every race. */
    private static final int MOST_TRACKED = 100_000;

    private static final Object LOCK = new Object();

    private static @Nullable Window oldest;
    private static @Nullable Window newest;
    private static int trackedCount;
    private static volatile int openCount;
    private static volatile long latestNumber;

    /** Windows are numbered from 1 in the order in which they opened. */
    public final long number;

    private @Nullable Window older;
    private @Nullable Window newer;
    private volatile boolean tracked = true;
    private boolean closed;

    private Window(long number) {
        this.number = number;
    }

    public static Window open() {
        synchronized (LOCK) {
            Window window = new Window(latestNumber + 1);
            openCount = openCount + 1;
            latestNumber = window.number;
            window.older = newest;
            if (newest == null) {
                oldest = window;
            } else {
                newest.newer = window;
            }
            newest = window;
            if (++trackedCount > MOST_TRACKED && oldest != null) {
                oldest.untrack();
            }
            return window;
        }
    }

    public static boolean anyOpen() {
        return openCount != 0;
    }

    /** Whether this is the only open window, so that nobody can ask about what it writes now. */
    boolean isAlone() {
        return openCount == 1 && tracked;
    }

    public static long latestNumber() {
        return latestNumber;
    }

    /** No window with a lower number can still ask about a write. */
    static long oldestNumber() {
        synchronized (LOCK) {
            return oldest == null ? latestNumber + 1 : oldest.number;
        }
    }

    boolean isTracked() {
        return tracked;
    }

    /** From now on this window loses every race. */
    public void forfeit() {
        synchronized (LOCK) {
            untrack();
        }
    }

    public void close() {
        synchronized (LOCK) {
            if (!closed) {
                closed = true;
                untrack();
                openCount = openCount - 1;
            }
        }
    }

    private void untrack() {
        if (!tracked) {
            return;
        }
        tracked = false;
        trackedCount--;
        if (older == null) {
            oldest = newer;
        } else {
            older.newer = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.older = older;
        }
        older = null;
        newer = null;
    }
}
