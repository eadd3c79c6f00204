package dev.lru.invalidation;

import dev.lru.core.LruClock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the sender and the receiver while the application runs, and reports their state. */
public final class InvalidationLink implements SmartLifecycle {

    private static final Log logger = LogFactory.getLog(InvalidationLink.class);

    /** The longest that a silent Redis delays the application's start or stop. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private record Run(LinkThreads threads, Sender sender, Receiver receiver) {}

    private final SharedCaches caches;
    private final Connector connector;
    private final int phase;
    private final BooleanSupplier closing;
    private boolean startedOnce;
    private volatile @Nullable Run run;

    /**
     * @param phase a lifecycle phase in which the connector can connect
     * @param closing whether the application is closing, so that {@link #finish} will follow a {@link #stop}
     */
    public InvalidationLink(SharedCaches caches, Connector connector, int phase, BooleanSupplier closing) {
        this.caches = caches;
        this.connector = connector;
        this.phase = phase;
        this.closing = closing;
    }

    @Override
    public synchronized void start() {
        if (run != null) {
            return;
        }
        // Nothing has been heard so far, and the receiver counts its patience from the last clear.
        caches.deadline.clear();
        if (caches.ledger != null) {
            caches.ledger.start(GRACE);
        }
        UUID random = UUID.randomUUID();
        long self = random.getMostSignificantBits() ^ random.getLeastSignificantBits();
        CountDownLatch settled = new CountDownLatch(1);
        LinkThreads threads = new LinkThreads();
        Inbox inbox = new Inbox(caches.outbox::wake);
        Receiver receiver = new Receiver(self, caches, LruClock.SYSTEM, settled::countDown);
        Sender sender = new Sender(self, connector, caches, inbox, receiver::hasConfirmed, settled::countDown);
        threads.repeat("receiver", () -> {
            inbox.deliverTo(receiver);
            return true;
        });
        threads.repeat("sender", sender::attempt);
        run = new Run(threads, sender, receiver);
        startedOnce = true;
        try {
            // Subscribing clears the caches, so let that happen before the application warms them.
            settled.await(GRACE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Does nothing while the application closes, since its beans may write until they have been destroyed. */
    @Override
    public void stop() {
        if (!closing.getAsBoolean()) {
            leave();
        }
    }

    /** Sends what waits, even if the link had been stopped, and stops it. */
    public synchronized void finish() {
        if (startedOnce && waiting() > 0) {
            start();
        }
        leave();
        if (caches.ledger != null) {
            // A shared plain store may have started it, in an application that then failed to start.
            caches.ledger.stop(GRACE);
        }
    }

    private synchronized void leave() {
        Run ending = run;
        if (ending == null) {
            return;
        }
        ending.sender().leave(GRACE);
        ending.threads().end(GRACE);
        connector.release();
        run = null;
        int unconfirmed = ending.sender().waiting();
        if (unconfirmed > 0) {
            caches.voidSharedValues();
            logger.warn("Stopping with " + unconfirmed + " cache evictions that Redis has not confirmed");
        }
        if (ending.sender().hasTakenUnconfirmed()) {
            // The unconfirmed evictions end with their sender, so a later start must have the others clear.
            caches.outbox.markIncomplete();
        }
        if (caches.ledger != null) {
            caches.ledger.stop(GRACE);
        }
    }

    @Override
    public boolean isRunning() {
        return run != null;
    }

    @Override
    public int getPhase() {
        return phase;
    }

    /** Clears every cache but the plain stores, since the shared values that they may hold copies of are void. */
    public void dropCopies() {
        caches.replicas.clearAll();
    }

    public Connector connector() {
        return connector;
    }

    public String channel() {
        return connector.channel();
    }

    /** Whether this instance is connected to the right server, and its own heartbeats come back in time. */
    public boolean isUp() {
        Run current = run;
        return current != null
                && current.sender().isConnected()
                && current.receiver().isInTouch();
    }

    /** The last message's way through Redis and back, or, while out of touch, the time since it was last in touch. */
    public Duration lag() {
        Run current = run;
        return Duration.ofNanos(current == null ? 0 : current.receiver().lagNanos());
    }

    /** The number of other instances heard from. */
    public int peers() {
        Run current = run;
        return current == null ? 0 : current.receiver().peers();
    }

    /** The number of evictions that Redis has not yet confirmed. */
    public int waiting() {
        Run current = run;
        return current == null ? caches.outbox.size() : current.sender().waiting();
    }

    public long count(LinkEvent event) {
        return caches.counts.get(event);
    }
}
