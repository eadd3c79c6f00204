package dev.lru.core.internal;

import dev.lru.core.RemovalListener;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Collects removals under the engine's lock, and reports them after it is released. */
final class Removals<K, V> {

    /** The history keeps no more keys than this, so a clear need not show it the older ones. */
    private static final int CLEARED_KEYS_SHOWN = 16_384;

    /** The reports that this thread is working through. */
    private static final ThreadLocal<@Nullable Queue<Runnable>> REPORTING = new ThreadLocal<>();

    private final List<RemovalListener<? super K, ? super V>> listeners;
    private final boolean listened;
    private @Nullable Observer keyObserver;
    private @Nullable Queue<Runnable> pending;

    Removals(List<RemovalListener<? super K, ? super V>> listeners) {
        this.listeners = listeners;
        listened = !listeners.isEmpty();
    }

    void observe(Observer observer) {
        keyObserver = observer.wantsKeys() ? observer : null;
    }

    void valueLeft(Object key, @Nullable Object value, Departure cause) {
        if (listened) {
            add(() -> tellListeners(key, value, cause));
        }
    }

    void keyLeft(Object key, Departure cause, int tick) {
        Observer observer = keyObserver;
        if (observer != null) {
            add(() -> observer.departed(key, cause, tick));
        }
    }

    /** The slots must not be used again, as they are read outside the lock. */
    void allLeft(Slots slots, Departure cause, int tick) {
        Observer observer = keyObserver;
        if (!listened && observer == null) {
            return;
        }
        add(() -> {
            int left = slots.size();
            for (int slot = slots.order.oldest(); slot != 0; slot = slots.order.newer(slot)) {
                if (observer != null && left-- <= CLEARED_KEYS_SHOWN) {
                    observer.departed(slots.table.key(slot), cause, tick);
                }
                tellListeners(slots.table.key(slot), slots.table.value(slot), cause);
            }
        });
    }

    private void add(Runnable report) {
        if (pending == null) {
            pending = new ArrayDeque<>(2);
        }
        pending.add(report);
    }

    /** What has been collected since the last call, to be passed to {@link #report} after the unlock. */
    @Nullable
    Queue<Runnable> take() {
        Queue<Runnable> reports = pending;
        if (reports != null) {
            pending = null;
        }
        return reports;
    }

    /** Removals that a listener causes join the queue, so that a long cascade does not overflow the stack. */
    static void report(Queue<Runnable> reports) {
        Queue<Runnable> outer = REPORTING.get();
        if (outer != null) {
            outer.addAll(reports);
            return;
        }
        REPORTING.set(reports);
        try {
            for (Runnable report = reports.poll(); report != null; report = reports.poll()) {
                report.run();
            }
        } finally {
            REPORTING.set(null);
        }
    }

    @SuppressWarnings("unchecked")
    private void tellListeners(Object key, @Nullable Object value, Departure departure) {
        for (RemovalListener<? super K, ? super V> listener : listeners) {
            try {
                listener.onRemoval((K) key, (V) value, departure.cause);
            } catch (Throwable failure) {
                System.getLogger(RemovalListener.class.getName())
                        .log(Level.WARNING, "A removal listener failed; the removal stands", failure);
            }
        }
    }
}
