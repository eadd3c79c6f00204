package dev.lru.invalidation;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Moves the channel's events, in order, from the client's I/O thread to the receiver's. An eviction waits for its
 * cache's lock, and that wait must not hold up the I/O thread, which the sender needs too.
 */
final class Inbox implements Connector.Subscriber {

    static final int MAX_BYTES = 16 << 20;

    private static final int BYTES_PER_EVENT = 100;
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private record Event(int bytes, Consumer<Receiver> action) {}

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_BYTES);
    private final AtomicBoolean lost = new AtomicBoolean();
    private final Runnable onDisconnect;

    Inbox(Runnable onDisconnect) {
        this.onDisconnect = onDisconnect;
    }

    @Override
    public void subscribed() {
        offer(0, Receiver::subscribed);
    }

    @Override
    public void received(byte[] message) {
        long arrivedAt = System.nanoTime();
        // An oversized message is as unreadable as an empty one, and need not be held.
        byte[] held =
                message.length > MessageFormat.MAX_BYTES + 1 + SharedLedger.POSITION_BYTES ? new byte[0] : message;
        offer(held.length, receiver -> receiver.receive(held, arrivedAt));
    }

    @Override
    public void disconnected() {
        onDisconnect.run();
    }

    private void offer(int bytes, Consumer<Receiver> action) {
        Event event = new Event(bytes + BYTES_PER_EVENT, action);
        if (room.tryAcquire(event.bytes())) {
            events.add(event);
        } else {
            lost.set(true);
        }
    }

    /** Hands the next event to the receiver, if one comes before the receiver's next check. */
    void deliverTo(Receiver receiver) throws InterruptedException {
        try {
            receiver.check();
            long waitNanos = Math.min(receiver.nanosToCheck(), lost.get() ? RETRY_NANOS : Long.MAX_VALUE);
            Event event = events.poll(waitNanos, TimeUnit.NANOSECONDS);
            if (event != null) {
                room.release(event.bytes());
            }
            if (lost.getAndSet(false)) {
                receiver.lost();
            }
            if (event != null) {
                event.action().accept(receiver);
            }
        } catch (RuntimeException | Error halfApplied) {
            lost.set(true);
            throw halfApplied;
        }
    }
}
