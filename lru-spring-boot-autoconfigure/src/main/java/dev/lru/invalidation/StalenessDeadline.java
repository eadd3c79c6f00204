package dev.lru.invalidation;

import dev.lru.core.LruClock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * The moment from which no lookup may pass until every cache has been cleared. The receiver keeps moving the
 * deadline on, so it passes only when the receiver has not run: after a pause of the JVM, or while the link is stopped.
 */
final class StalenessDeadline {

    private static final Log logger = LogFactory.getLog(StalenessDeadline.class);

    private final Replicas caches;
    private final Timing timing;
    private final LinkCounts counts;
    private final LruClock clock;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile long clearedAtNanos;
    private volatile long deadlineNanos;

    StalenessDeadline(Replicas caches, Timing timing, LinkCounts counts, LruClock clock) {
        this.caches = caches;
        this.timing = timing;
        this.counts = counts;
        this.clock = clock;
        long now = clock.nanoTime();
        this.clearedAtNanos = now;
        this.deadlineNanos = now + timing.deadlineNanos();
    }

    void beforeLookup() {
        if (hasPassed()) {
            clearIfPassed();
        }
    }

    private boolean hasPassed() {
        return clock.nanoTime() - deadlineNanos >= 0;
    }

    private void clearIfPassed() {
        lock.lock();
        try {
            if (hasPassed()) {
                clearForSafety("the link has not run in time");
            }
        } finally {
            lock.unlock();
        }
    }

    /** Notes that no entry is left which a write published before that moment made stale. */
    void settledUntil(long nanos) {
        lock.lock();
        try {
            long deadline = nanos + timing.deadlineNanos();
            if (deadline - deadlineNanos > 0) {
                deadlineNanos = deadline;
            }
        } finally {
            lock.unlock();
        }
    }

    /** Clears every cache because of a fault, which is counted. */
    void clearForSafety(String reason) {
        clear();
        counts.add(LinkEvent.SAFETY_CLEAR);
        logger.debug("Cleared every cache, because " + reason);
    }

    /** A clear settles every write before its start, but only once it is done. */
    void clear() {
        lock.lock();
        try {
            long start = clock.nanoTime();
            caches.clearAll();
            clearedAtNanos = start;
            settledUntil(start);
        } finally {
            lock.unlock();
        }
    }

    /** When the last clear began. */
    long clearedAtNanos() {
        return clearedAtNanos;
    }
}
