package dev.lru.invalidation;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Turns the outbox's writes into numbered messages, and keeps each until Redis confirms it.
 *
 * <p>An instance that sees a number skipped clears its caches. That makes up for messages which the wrong server
 * confirmed, and for evictions that this instance gave up.
 *
 * <p>One thread drives a backlog; any thread may read its counts.
 */
final class Backlog {

    private final long self;
    private final Outbox outbox;
    private final Queue<Message> unsent = new ArrayDeque<>();
    private final AtomicInteger unsentWrites = new AtomicInteger();
    private final AtomicInteger unverifiedWrites = new AtomicInteger();
    private long sequence;
    private long sequenceAtNanos = System.nanoTime();

    Backlog(long self, Outbox outbox) {
        this.self = self;
        this.outbox = outbox;
    }

    /** Waits for writes, and makes messages of them. Returns false if there were none, so that a heartbeat is due. */
    boolean fill(long waitNanos) throws InterruptedException {
        try {
            Outbox.Taken taken = outbox.take(waitNanos);
            if (taken.incomplete()) {
                skipNumber();
            }
            List<Eviction> all = taken.evictions();
            for (int from = 0; from < all.size(); from += MessageFormat.MAX_EVICTIONS) {
                List<Eviction> part = all.subList(from, Math.min(all.size(), from + MessageFormat.MAX_EVICTIONS));
                Message message = message(part, false);
                unsent.add(message);
                unsentWrites.addAndGet(part.size());
                sequence = message.sequence();
                sequenceAtNanos = message.madeAtNanos();
            }
            return !all.isEmpty();
        } catch (RuntimeException | Error takenButNotQueued) {
            skipNumber();
            throw takenButNotQueued;
        }
    }

    private void skipNumber() {
        sequence++;
        sequenceAtNanos = System.nanoTime();
        unverifiedWrites.incrementAndGet();
    }

    @Nullable
    Message oldest() {
        return unsent.peek();
    }

    /** Redis has accepted the {@link #oldest} message. */
    void confirmOldest() {
        int writes = unsent.element().evictions().size();
        unsent.remove();
        if (unsent.isEmpty()) {
            outbox.confirmTaken();
        }
        unverifiedWrites.updateAndGet(before -> Math.min(before + writes, Outbox.CAPACITY));
        unsentWrites.addAndGet(-writes);
    }

    /** A heartbeat must be sent after every message made so far, or the other instances would see a gap. */
    Message heartbeat(boolean leaving) {
        return message(List.of(), leaving);
    }

    /** The right server has accepted a heartbeat, whose number tells the others of anything that they missed. */
    void confirmHeartbeat() {
        unverifiedWrites.set(0);
        outbox.confirmTaken();
    }

    private Message message(List<Eviction> evictions, boolean leaving) {
        return new Message(self, sequence, System.nanoTime(), sequenceAtNanos, leaving, evictions);
    }

    /** The writes taken from the outbox that no server has accepted. */
    int unsent() {
        return unsentWrites.get();
    }

    /** The writes since the last heartbeat on the right server, counted up to the outbox's limit. */
    int unverified() {
        return unverifiedWrites.get();
    }
}
