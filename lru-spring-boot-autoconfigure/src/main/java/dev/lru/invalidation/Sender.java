package dev.lru.invalidation;

import dev.lru.invalidation.Connector.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * Keeps a connection open and empties the outbox into it.
 *
 * <p>A write goes out at once when no message is in flight. Those that come meanwhile share the next message, so
 * batches grow with the load and no timer delays them. A message is kept, and sent again, until Redis confirms it.
 */
final class Sender implements Runnable {

    private static final Log logger = LogFactory.getLog(Sender.class);

    private static final long MAX_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final long self;
    private final Dialer dialer;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Timing timing;
    private final Counts counts;
    private final Runnable onFailure;
    private final Duration timeout;
    private final Queue<Message> unsent = new ArrayDeque<>();
    private final CountDownLatch leaving = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private long sequence;
    private long sequenceAtNanos = System.nanoTime();
    private boolean failing;
    private final AtomicInteger unconfirmed = new AtomicInteger();
    private volatile boolean connected;

    Sender(long self, Dialer dialer, Outbox outbox, Inbox inbox, Timing timing, Counts counts, Runnable onFailure) {
        this.self = self;
        this.dialer = dialer;
        this.outbox = outbox;
        this.inbox = inbox;
        this.timing = timing;
        this.counts = counts;
        this.onFailure = onFailure;
        this.timeout = Duration.ofNanos(timing.patienceNanos());
    }

    @Override
    public void run() {
        try {
            boolean lastTry;
            do {
                lastTry = isLeaving();
                if (connectAndSend()) {
                    return;
                }
            } while (!lastTry && (!pauseUntilLeaving() || waiting() > 0));
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            finished.countDown();
        }
    }

    private boolean pauseUntilLeaving() throws InterruptedException {
        return leaving.await(Math.min(timing.heartbeatNanos(), MAX_RETRY_NANOS), TimeUnit.NANOSECONDS);
    }

    /** Returns true once this instance has left, and false when the connection fails. */
    private boolean connectAndSend() throws InterruptedException {
        try (Connection connection = dialer.dial()) {
            connection.subscribe(inbox, timeout);
            connected = true;
            sendUntilLeaving(connection);
            return true;
        } catch (ExecutionException | TimeoutException | RuntimeException failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            report(failure);
            return false;
        } finally {
            connected = false;
        }
    }

    private void sendUntilLeaving(Connection connection) throws InterruptedException, TimeoutException {
        long subscribedAt = System.nanoTime();
        flush(connection);
        long waitNanos = 0;
        while (!isLeaving()) {
            if (!sendWrites(connection, waitNanos)) {
                publish(connection, next(List.of(), false));
            }
            if (Math.min(inbox.silenceNanos(), System.nanoTime() - subscribedAt) > timing.patienceNanos()) {
                throw new TimeoutException("The subscription delivers nothing");
            }
            if (failing) {
                failing = false;
                logger.info("Cache invalidation is in touch with Redis again");
            }
            waitNanos = timing.heartbeatNanos();
        }
        sendWrites(connection, 0);
        publish(connection, next(List.of(), true));
    }

    private boolean sendWrites(Connection connection, long waitNanos) throws InterruptedException {
        List<Eviction> evictions = outbox.take(waitNanos);
        for (List<Eviction> group : MessageFormat.split(evictions)) {
            unsent.add(next(group, false));
            unconfirmed.addAndGet(writesIn(group));
        }
        flush(connection);
        return !evictions.isEmpty();
    }

    private void flush(Connection connection) {
        for (Message message = unsent.peek(); message != null; message = unsent.peek()) {
            publish(connection, message);
            unsent.remove();
            unconfirmed.addAndGet(-writesIn(message.evictions()));
        }
    }

    private static int writesIn(List<Eviction> evictions) {
        int writes = 0;
        for (Eviction eviction : evictions) {
            writes += eviction.isClear() ? 1 : eviction.keys().length;
        }
        return writes;
    }

    private Message next(List<Eviction> evictions, boolean last) {
        long now = System.nanoTime();
        Message message = new Message(self, sequence, now, sequenceAtNanos, last, evictions);
        if (!evictions.isEmpty()) {
            sequence++;
            sequenceAtNanos = now;
        }
        return message;
    }

    private void publish(Connection connection, Message message) {
        connection.publish(MessageFormat.write(message), timeout);
        counts.add(LinkEvent.MESSAGE_SENT);
        for (Eviction eviction : message.evictions()) {
            counts.add(LinkEvent.KEY_SENT, eviction.keys().length);
        }
    }

    private void report(Exception failure) {
        if (!failing) {
            failing = true;
            logger.warn("Cache invalidation is out of touch with Redis ("
                    + NestedExceptionUtils.getMostSpecificCause(failure)
                    + "). Until it reconnects, the caches are cleared every " + timeout.toMillis()
                    + " ms and evictions wait to be sent.");
        }
        logger.debug("The connection for cache invalidation failed", failure);
        onFailure.run();
    }

    private boolean isLeaving() {
        return leaving.getCount() == 0;
    }

    /** Sends what waits and tells the others that this instance is leaving, as far as the time allows. */
    void leave(Duration limit) {
        leaving.countDown();
        outbox.wake();
        try {
            if (connected || waiting() > 0) {
                finished.await(limit.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        int lost = waiting();
        if (lost > 0) {
            logger.warn("Stopping with " + lost + " cache evictions that Redis has not confirmed");
        }
    }

    boolean isConnected() {
        return connected;
    }

    /** The keys and clears that Redis has not yet confirmed. */
    int waiting() {
        return outbox.size() + unconfirmed.get();
    }
}
