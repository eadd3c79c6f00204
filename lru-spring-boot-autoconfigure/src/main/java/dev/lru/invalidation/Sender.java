package dev.lru.invalidation;

import dev.lru.invalidation.Connector.Connection;
import dev.lru.invalidation.Connector.WrongServerException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * Keeps a connection to the right server open, and empties the backlog into it.
 *
 * <p>A write goes out at once when no message is in flight. Writes that come meanwhile share the next message, so
 * batches grow with the load and no timer delays them. Heartbeats go out whether or not there are writes, and the
 * server is verified after a heartbeat is made and before it is sent. So its echo proves touch as of its making.
 */
final class Sender {

    private static final Log logger = LogFactory.getLog(Sender.class);

    private static final long MAX_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Connector connector;
    private final Backlog backlog;
    private final Outbox outbox;
    private final Inbox inbox;
    private final @Nullable SharedLedger ledger;
    private final Timing timing;
    private final LinkCounts counts;
    private final LongPredicate echoed;
    private final Runnable onFailure;
    private final Duration timeout;
    private final CountDownLatch leaving = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private long retryAtNanos = System.nanoTime();
    private long published;

    /** The kinds of failure that have been logged since the link was last in touch. */
    private final Set<Class<?>> reported = new HashSet<>();

    private volatile boolean connected;

    /** {@code echoed} tells whether the heartbeat made at a given moment has come back. */
    Sender(long self, Connector connector, SharedCaches shared, Inbox inbox, LongPredicate echoed, Runnable onFailure) {
        this.connector = connector;
        this.outbox = shared.outbox;
        this.backlog = new Backlog(self, outbox);
        this.inbox = inbox;
        this.ledger = shared.ledger;
        this.timing = shared.timing;
        this.counts = shared.counts;
        this.echoed = echoed;
        this.onFailure = onFailure;
        this.timeout = Duration.ofNanos(timing.patienceNanos());
    }

    /** Connects, and sends until the connection fails. Returns false once there is nothing more to try. */
    boolean attempt() throws InterruptedException {
        boolean lastTry = leaving.await(retryAtNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        retryAtNanos = System.nanoTime() + Math.min(timing.heartbeatNanos(), MAX_RETRY_NANOS);
        boolean done = lastTry;
        try {
            if (!lastTry || waiting() > 0) {
                done |= connectAndSend();
            }
        } finally {
            if (done) {
                finished.countDown();
            }
        }
        return !done;
    }

    /** Returns true once this instance has left, and false when the connection fails. */
    private boolean connectAndSend() throws InterruptedException {
        try (Connection connection = connector.connect()) {
            connection.verifyServer(timeout);
            connection.subscribe(inbox, timeout);
            connected = true;
            sendUntilLeaving(connection);
            return true;
        } catch (TimeoutException | RuntimeException | Error failure) {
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
        sendWrites(connection, 0);
        long awaited = sendHeartbeat(connection, false);
        long last = awaited;
        while (leaving.getCount() > 0) {
            sendWritesUntil(connection, last + timing.heartbeatNanos());
            boolean answered = echoed.test(awaited);
            if (!answered && System.nanoTime() - awaited > timing.patienceNanos()) {
                throw new TimeoutException("This instance's heartbeats do not come back");
            }
            if (answered && !reported.isEmpty()) {
                reported.clear();
                logger.info("Cache invalidation is in touch with Redis again");
            }
            last = sendHeartbeat(connection, false);
            awaited = answered ? last : awaited;
        }
        sendWrites(connection, 0);
        sendHeartbeat(connection, true);
    }

    private void sendWritesUntil(Connection connection, long endNanos) throws InterruptedException {
        boolean sent;
        do {
            sent = sendWrites(connection, endNanos - System.nanoTime());
        } while (sent && endNanos - System.nanoTime() > 0 && leaving.getCount() > 0);
    }

    private boolean sendWrites(Connection connection, long waitNanos) throws InterruptedException {
        // First what a failed connection left, so that the backlog never holds more than one outbox.
        flush(connection);
        boolean any = backlog.fill(waitNanos);
        flush(connection);
        return any;
    }

    private void flush(Connection connection) throws InterruptedException {
        for (Message message = backlog.oldest(); message != null; message = backlog.oldest()) {
            publish(connection, message);
            backlog.confirmOldest();
        }
    }

    /** Returns when the heartbeat was made. */
    private long sendHeartbeat(Connection connection, boolean last) throws InterruptedException {
        Message heartbeat = backlog.heartbeat(last);
        connection.verifyServer(timeout);
        publish(connection, heartbeat);
        backlog.confirmHeartbeat();
        return heartbeat.madeAtNanos();
    }

    /** Publishes through the shared ledger. If the ledger misses a write, no shared value can be trusted. */
    private boolean announce(SharedLedger shared, Message message, byte[] bytes) throws InterruptedException {
        if (message.earlier() > published) {
            shared.voidAll();
        }
        published = message.sequence();
        boolean confirmed = shared.announce(
                message.evictions().stream().mapToLong(Eviction::label).toArray(), bytes);
        if (!confirmed && !message.isHeartbeat()) {
            shared.voidAll();
        }
        return confirmed;
    }

    private void publish(Connection connection, Message message) throws InterruptedException {
        byte[] bytes = MessageFormat.write(message);
        connection.requireSubscription();
        if (ledger == null || !announce(ledger, message, bytes)) {
            connection.publish(bytes, timeout);
        }
        counts.add(LinkEvent.MESSAGE_SENT);
        counts.add(message.evictions(), LinkEvent.KEY_SENT, LinkEvent.TAG_SENT);
    }

    private void report(Throwable failure) {
        boolean wrongServer = failure instanceof WrongServerException;
        Throwable cause = wrongServer ? failure : NestedExceptionUtils.getMostSpecificCause(failure);
        // An outage may begin as a time-out or a closed socket, which must not hide the cause that lasts.
        if (reported.add(cause.getClass())) {
            logger.warn("Cache invalidation is out of touch with Redis ("
                    + (wrongServer ? cause.getMessage() : cause)
                    + "). Until it reconnects, the caches are cleared every " + timeout.toMillis()
                    + " ms and the other instances may not hear of evictions.");
        }
        logger.debug("The connection for cache invalidation failed", failure);
        onFailure.run();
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
    }

    boolean isConnected() {
        return connected;
    }

    /** The writes that Redis has not confirmed. Out of touch, also those that the wrong server may have confirmed. */
    int waiting() {
        return outbox.size() + backlog.unsent() + (connected ? 0 : backlog.unverified());
    }

    /** Whether a write has left the outbox without reaching a verified server. */
    boolean hasTakenUnconfirmed() {
        return backlog.unsent() + backlog.unverified() > 0;
    }
}
