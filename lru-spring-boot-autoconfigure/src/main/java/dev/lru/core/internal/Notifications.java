package dev.lru.core.internal;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs the application's listeners once the work that caused them is complete, in every cache that it touches. */
public final class Notifications {

    /** @param background its cache's own thread, for when the present one must not run the application's code */
    record Notification(Runnable action, Executor background) {}

    /** The queue that this thread is collecting or working through. An array pins no class loader. */
    private static final ThreadLocal<@Nullable Object[]> QUEUE = ThreadLocal.withInitial(() -> new Object[1]);

    private Notifications() {}

    /** Runs work that changes caches, and only then the listeners of the removals that it made. */
    public static void after(Runnable work) {
        after(work, null);
    }

    /** Removals that a listener causes join the queue, so that a long cascade does not overflow the stack. */
    @SuppressWarnings("unchecked")
    static void after(@Nullable Runnable work, @Nullable Queue<Notification> earlier) {
        if (QUEUE.get()[0] instanceof Queue<?> outer) {
            if (earlier != null) {
                ((Queue<Notification>) outer).addAll(earlier);
            }
            if (work != null) {
                work.run();
            }
        } else {
            collect(work, earlier == null ? new ArrayDeque<>(2) : earlier, false);
        }
    }

    /** Runs the work here, and each cache's listeners on a thread of that cache's own, where they delay nobody else. */
    public static void inBackground(Runnable work) {
        collect(work, new ArrayDeque<>(2), true);
    }

    private static void collect(@Nullable Runnable work, Queue<Notification> queue, boolean inBackground) {
        @Nullable Object[] current = QUEUE.get();
        Object outer = current[0];
        current[0] = queue;
        try {
            try {
                if (work != null) {
                    work.run();
                }
            } finally {
                for (Notification next = queue.poll(); next != null; next = queue.poll()) {
                    if (inBackground) {
                        next.background().execute(next.action());
                    } else {
                        next.action().run();
                    }
                }
            }
        } finally {
            current[0] = outer;
        }
    }
}
