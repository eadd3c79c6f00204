package dev.lru.shared;

import dev.lru.core.load.Daemons;
import dev.lru.invalidation.redis.LettuceConnector;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * Keeps a session with the right server, and this instance's name in the ledger, on a thread of its own. It also is the
 * circuit breaker: calls use Redis only while this says so.
 */
final class Membership {

    private static final Log logger = LogFactory.getLog(Membership.class);
    private static final int FAILURES_TO_BREAK = 3;
    private static final long LONGEST_BEAT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SHORTEST_BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    final StepQueue queue;
    final Timeline timeline = new Timeline();
    final Duration timeout;

    /** The silence after which an instance, or a server, counts as lost. */
    final Duration patience;

    /** Each renews one lease that this instance holds. */
    final Set<Runnable> renewals = ConcurrentHashMap.newKeySet();

    final LongAdder failedCalls = new LongAdder();
    final LongAdder voids = new LongAdder();

    private final Runnable dropCopies;
    private final Daemons thread = new Daemons();
    private final Semaphore wake = new Semaphore(0);
    private final AtomicInteger failures = new AtomicInteger();
    private volatile @Nullable RedisSession ready;
    private volatile long verifiedAtNanos;
    private volatile boolean leaving;
    private long failedAtNanos = System.nanoTime();
    private @Nullable String history;
    private boolean failing;

    Membership(byte[] ledgerKey, long self, Duration maxStaleness, Duration timeout, Runnable dropCopies) {
        this.timeout = timeout;
        this.dropCopies = dropCopies;
        patience = maxStaleness.dividedBy(5).multipliedBy(3);
        queue = new StepQueue(ledgerKey, self, position -> {
            if (position.epoch() != timeline.epoch()) {
                wake.release();
            }
        });
    }

    /** The session, unless Redis is away. */
    @Nullable
    RedisSession session() {
        RedisSession session = ready;
        return session == null || session.failure() != null ? null : session;
    }

    /** The session, unless Redis is away, has been slow, or may no longer be the right server. */
    @Nullable
    RedisSession sessionForCalls() {
        return failures.get() < FAILURES_TO_BREAK && System.nanoTime() - verifiedAtNanos < patience.toNanos()
                ? session()
                : null;
    }

    /** How much longer a call that was sent at that time may wait. */
    long nanosLeft(long sentAtNanos) {
        return timeout.toNanos() - (System.nanoTime() - sentAtNanos);
    }

    /** Tells the circuit breaker whether a call was answered in time, and returns that. */
    boolean noteCall(boolean answered, long sentAtNanos) {
        if (answered) {
            callSucceeded();
        } else {
            callFailed(sentAtNanos);
        }
        return answered;
    }

    private void callSucceeded() {
        if (failures.get() != 0) {
            failures.set(0);
        }
    }

    /** Calls that were under way together, such as the keys of a bulk call, are one failure to the circuit breaker. */
    private synchronized void callFailed(long sentAtNanos) {
        failedCalls.increment();
        if (sentAtNanos - failedAtNanos >= 0) {
            failedAtNanos = System.nanoTime();
            if (failures.incrementAndGet() == FAILURES_TO_BREAK) {
                wake.release();
            }
        }
    }

    void breakOff(RedisSession session, Throwable cause) {
        session.fail(cause);
        wake.release();
    }

    /** Starts the thread. The latch opens once the first attempt has ended in either way. */
    void start(LettuceConnector connector, CountDownLatch tried) {
        leaving = false;
        thread.factory("redis-shared")
                .newThread(() -> stayUntilLeaving(connector, tried))
                .start();
    }

    /** Takes this instance's name out of the ledger if that can be done in time, and ends the thread. */
    void leave(Duration limit) {
        boolean connected = session() != null;
        leaving = true;
        wake.release();
        thread.awaitEnd(connected ? limit : Duration.ZERO);
        thread.interrupt();
        thread.awaitEnd(limit);
    }

    private void stayUntilLeaving(LettuceConnector connector, CountDownLatch tried) {
        try {
            while (!leaving) {
                try (RedisSession session = new RedisSession(connector.connectForCommands(), patience)) {
                    stay(session, tried);
                } catch (ExecutionException | TimeoutException | RuntimeException | Error failure) {
                    report(failure);
                    tried.countDown();
                    wake.drainPermits();
                    if (!leaving) {
                        wake.tryAcquire(RETRY_NANOS, TimeUnit.NANOSECONDS);
                    }
                }
            }
        } catch (InterruptedException outOfTime) {
            // The ledger still names this instance, and will take it for dead.
        } finally {
            tried.countDown();
        }
    }

    private void stay(RedisSession session, CountDownLatch tried)
            throws InterruptedException, ExecutionException, TimeoutException {
        try {
            queue.use(session);
            while (!leaving) {
                beat(session, false);
                ready = session;
                tried.countDown();
                if (failing) {
                    failing = false;
                    logger.info("Shared caches use Redis again");
                }
                renewals.forEach(Runnable::run);
                queue.flush();
                long pause = Math.min(
                        patience.toNanos() / 3, failures.get() < FAILURES_TO_BREAK ? LONGEST_BEAT_NANOS : RETRY_NANOS);
                long beaten = System.nanoTime();
                if (wake.tryAcquire(pause, TimeUnit.NANOSECONDS) && !leaving) {
                    // A Redis that keeps evicting the ledger would have this thread spin.
                    TimeUnit.NANOSECONDS.sleep(SHORTEST_BEAT_NANOS - (System.nanoTime() - beaten));
                }
                wake.drainPermits();
            }
            ready = null;
            beat(session, true);
        } finally {
            boolean lost = ready != null;
            ready = null;
            queue.use(null);
            if (lost && !leaving) {
                // This instance can no longer hear that the values which it has fetched are void.
                dropCopies.run();
            }
        }
    }

    private void beat(RedisSession session, boolean last)
            throws InterruptedException, ExecutionException, TimeoutException {
        long verifying = System.nanoTime();
        String now = session.verify();
        if (history != null && !history.equals(now)) {
            // This instance may have gone on writing to the former server after others began an epoch on this one.
            queue.voidAll();
        }
        history = now;
        LedgerStep beat = LedgerStep.beat(last, patience, now);
        long sent = System.nanoTime();
        queue.add(beat);
        queue.flush();
        Position position = Position.of(beat.answer.get(patience.toNanos(), TimeUnit.NANOSECONDS));
        if (System.nanoTime() - sent < timeout.toNanos()) {
            callSucceeded();
        }
        if (position.epoch() != timeline.epoch() && !last) {
            voids.add(timeline.epoch() == 0 ? 0 : 1);
            dropCopies.run();
            timeline.restartAt(position);
        }
        verifiedAtNanos = verifying;
    }

    private void report(Throwable failure) {
        if (!failing && !leaving) {
            failing = true;
            logger.warn("Shared caches cannot use Redis (" + NestedExceptionUtils.getMostSpecificCause(failure)
                    + "). Until they can, each instance loads for itself, and calls to shared plain stores fail.");
        }
        logger.debug("The connection for shared caches failed", failure);
    }
}
