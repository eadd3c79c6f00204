package dev.lru.invalidation;

import dev.lru.core.LruClock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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
    private final Timing timing;
    private final int phase;
    private volatile @Nullable Run run;

    /** The phase must be above that of the connector's client, so that the client outlives the link. */
    public InvalidationLink(SharedCaches caches, Connector connector, Duration maxStaleness, int phase) {
        this.caches = caches;
        this.connector = connector;
        this.timing = Timing.of(maxStaleness);
        this.phase = phase;
    }

    @Override
    public synchronized void start() {
        if (run != null) {
            return;
        }
        UUID random = UUID.randomUUID();
        long self = random.getMostSignificantBits() ^ random.getLeastSignificantBits();
        CountDownLatch settled = new CountDownLatch(1);
        LinkThreads threads = new LinkThreads();
        Inbox inbox = new Inbox();
        Dialer dialer = new Dialer(connector, threads);
        Receiver receiver = new Receiver(self, caches, timing, LruClock.SYSTEM, settled::countDown);
        Sender sender = new Sender(self, dialer, caches.outbox(), inbox, timing, caches.counts(), settled::countDown);
        threads.start("receiver", () -> receive(inbox, receiver, threads));
        threads.start("sender", sender);
        run = new Run(threads, sender, receiver);
        try {
            // Subscribing clears the caches, so let that happen before the application warms them.
            settled.await(GRACE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void receive(Inbox inbox, Receiver receiver, LinkThreads threads) {
        while (!threads.isEnded()) {
            try {
                receiver.check();
                inbox.deliverTo(receiver, receiver.nanosToCheck());
            } catch (InterruptedException interrupted) {
                logger.trace("The receiver was interrupted", interrupted);
            } catch (RuntimeException | Error failure) {
                // The staleness bound rests on this thread, so it must outlive even a lack of memory.
                inbox.markLoss();
                logger.error("Applying another instance's evictions failed; clearing every cache", failure);
            }
        }
    }

    @Override
    public synchronized void stop() {
        Run ending = run;
        if (ending != null) {
            ending.sender().leave(GRACE);
            ending.threads().end(GRACE);
            run = null;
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

    public String channel() {
        return connector.channel();
    }

    /** Whether this instance is connected, and its own messages come back in time. */
    public boolean isUp() {
        Run current = run;
        return current != null
                && current.sender().isConnected()
                && current.receiver().isInTouch();
    }

    /** The last message's way through Redis and back, or, while out of touch, the time since one came back. */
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
        return current == null ? caches.outbox().size() : current.sender().waiting();
    }

    public long count(LinkEvent event) {
        return caches.counts().get(event);
    }
}
