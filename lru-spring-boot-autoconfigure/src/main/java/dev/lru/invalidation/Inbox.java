package dev.lru.invalidation;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Moves the channel's events, in order, from the client's I/O thread to the receiver's. An eviction runs the
 * application's removal listeners, which must not hold up a thread that its other Redis connections share.
 */
final class Inbox implements Connector.Subscriber {

    static final int MAX_BYTES = 16 << 20;

    private static final int BYTES_PER_EVENT = 100;

    private final BlockingQueue<Consumer<Receiver>> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_BYTES);
    private final AtomicBoolean lost = new AtomicBoolean();
    private volatile long lastEventAtNanos = System.nanoTime();

    @Override
    public void subscribed() {
        offer(0, Receiver::subscribed);
    }

    @Override
    public void received(byte[] message) {
        long arrivedAt = System.nanoTime();
        // An oversized message is as unreadable as an empty one, and need not be held.
        byte[] held = message.length > MessageFormat.MAX_BYTES ? new byte[0] : message;
        offer(held.length, receiver -> receiver.receive(held, arrivedAt));
    }

    private void offer(int bytes, Consumer<Receiver> event) {
        lastEventAtNanos = System.nanoTime();
        int size = bytes + BYTES_PER_EVENT;
        if (!room.tryAcquire(size)) {
            markLoss();
            return;
        }
        events.add(receiver -> {
            room.release(size);
            event.accept(receiver);
        });
    }

    /** Notes that an event was dropped or only half applied. */
    void markLoss() {
        lost.set(true);
    }

    /** How long the subscription has delivered nothing, not even this instance's own heartbeat. */
    long silenceNanos() {
        return System.nanoTime() - lastEventAtNanos;
    }

    /** Hands the next event, if one comes in time, to the receiver. */
    void deliverTo(Receiver receiver, long waitNanos) throws InterruptedException {
        Consumer<Receiver> event = events.poll(waitNanos, TimeUnit.NANOSECONDS);
        if (lost.getAndSet(false)) {
            receiver.lost();
        }
        if (event != null) {
            event.accept(receiver);
        }
    }
}
