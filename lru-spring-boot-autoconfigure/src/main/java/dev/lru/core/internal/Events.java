package dev.lru.core.internal;

import dev.lru.core.RemovalListener;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.inspect.TrafficListener;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What a turn under the lock has to tell, collected for after the unlock. It is told in one order: waiters are released,
 * then dependent entries and other instances follow the change, then listeners run. Guarded by the engine's lock.
 */
final class Events {

    /** The history keeps no more keys than this, so a clear need not show it the older ones. */
    private static final int CLEARED_KEYS_SHOWN = 16_384;

    /** The events of one turn. */
    static final class Batch {

        private @Nullable Runnable release;
        private @Nullable Runnable followUp;
        private @Nullable Queue<Notifications.Notification> notifications;

        void dispatch() {
            if (release != null) {
                release.run();
            }
            if (followUp != null || notifications != null) {
                Notifications.after(followUp, notifications);
            }
        }
    }

    private final List<? extends RemovalListener<?, ?>> listeners;
    private final boolean listened;
    final SerialExecutor background = new SerialExecutor();
    private @Nullable TrafficListener keyListener;
    private @Nullable Batch pending;

    Events(List<? extends RemovalListener<?, ?>> listeners) {
        this.listeners = listeners;
        listened = !listeners.isEmpty();
    }

    void tellKeysTo(TrafficListener listener) {
        keyListener = listener.wantsKeys() ? listener : null;
    }

    void releaseWaiters(Runnable release) {
        batch().release = release;
    }

    void followUp(@Nullable Runnable action) {
        if (action != null) {
            batch().followUp = action;
        }
    }

    void valueLeft(Object key, @Nullable Object value, RemovalReason reason) {
        if (listened) {
            notify(() -> tellListeners(key, value, reason));
        }
    }

    void keyLeft(Object key, RemovalReason reason, @Nullable String table, Timekeeper time) {
        TrafficListener listener = keyListener;
        if (listener != null) {
            int tick = time.tick();
            notify(() -> listener.departed(key, reason, table, tick));
        }
    }

    /** The slots must not be used again, as they are read outside the lock. */
    void allLeft(Slots slots, RemovalReason reason, int tick) {
        TrafficListener listener = keyListener;
        if (slots.size() == 0 || (!listened && listener == null)) {
            return;
        }
        notify(() -> {
            int left = slots.size();
            for (int slot = slots.recency.oldest(); slot != 0; slot = slots.recency.newer(slot)) {
                if (listener != null && left-- <= CLEARED_KEYS_SHOWN) {
                    listener.departed(slots.table.key(slot), reason, null, tick);
                }
                tellListeners(slots.table.key(slot), slots.table.value(slot), reason);
            }
        });
    }

    /** What has been collected since the last call. */
    @Nullable
    Batch take() {
        Batch batch = pending;
        if (batch != null) {
            pending = null;
        }
        return batch;
    }

    private Batch batch() {
        if (pending == null) {
            pending = new Batch();
        }
        return pending;
    }

    private void notify(Runnable action) {
        Batch batch = batch();
        if (batch.notifications == null) {
            batch.notifications = new ArrayDeque<>(2);
        }
        batch.notifications.add(new Notifications.Notification(action, background));
    }

    @SuppressWarnings("unchecked")
    private void tellListeners(Object key, @Nullable Object value, RemovalReason reason) {
        for (RemovalListener<?, ?> listener : listeners) {
            try {
                ((RemovalListener<Object, Object>) listener).onRemoval(key, value, reason.cause);
            } catch (Throwable failure) {
                System.getLogger(RemovalListener.class.getName())
                        .log(System.Logger.Level.WARNING, "A removal listener failed; the removal stands", failure);
            }
        }
    }
}
