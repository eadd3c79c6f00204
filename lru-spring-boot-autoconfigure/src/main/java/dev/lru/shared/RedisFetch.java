package dev.lru.shared;

import dev.lru.core.load.Pending;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.guard.SharedValues.Copy;
import dev.lru.freshness.guard.SharedValues.Offer;
import dev.lru.shared.SharedCounts.Count;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One caller's lookup of one key in Redis, its lease if it got one, and its wait for whoever else has the lease. */
final class RedisFetch implements SharedValues.Fetch {

    private final RedisValues values;
    private final Membership membership;
    private final byte[] name;
    private final LedgerStep first;
    private final Offer offer;
    private final long askedAtNanos = System.nanoTime();
    private final Runnable renewal = this::renew;
    private final AtomicBoolean released;

    /** The latest lookup that was answered, or else the first. */
    private volatile LedgerStep step;

    private boolean missCounted;

    RedisFetch(RedisValues values, byte[] name, LedgerStep first, Offer offer) {
        this.values = values;
        this.name = name;
        this.first = first;
        this.offer = offer;
        membership = values.tier.membership;
        step = first;
        released = new AtomicBoolean(offer == Offer.NOTHING);
    }

    @Override
    public Pending reply() {
        return new Reply();
    }

    @Override
    public @Nullable Copy take() {
        LedgerStep latest = step;
        byte[] answer = answerOf(latest);
        StoredRecord record = recordIn(answer);
        if (latest == first && record != null) {
            // Redis gives the lease only where there is no record.
            released.set(true);
        } else if (latest == first && !released.get()) {
            membership.renewals.add(renewal);
            if (released.get()) {
                membership.renewals.remove(renewal);
            }
        }
        Copy copy = record == null
                ? null
                : values.unpack(record, (long) ByteBuffer.wrap(answer).getDouble(), name);
        if (copy != null) {
            values.counts.add(Count.HITS);
        } else if (!missCounted) {
            missCounted = true;
            values.counts.add(Count.MISSES);
        }
        return copy;
    }

    private static byte[] answerOf(LedgerStep lookup) {
        return lookup.answer.isDone() && !lookup.answer.isCompletedExceptionally() ? lookup.answer.join() : new byte[0];
    }

    private static @Nullable StoredRecord recordIn(byte[] answer) {
        return answer.length == 0
                ? null
                : new StoredRecord(ByteBuffer.wrap(answer).slice(Double.BYTES, answer.length - Double.BYTES));
    }

    /** A load on this instance is no reason to wait: the rules for waiting have been applied to it already. */
    boolean isLoadingElsewhere() {
        StoredRecord record = recordIn(answerOf(step));
        return record != null
                && record.kind() == StoredRecord.LEASE
                && record.writer() != values.tier.self
                && (offer == Offer.A_LOAD || record.content()[0] == 1);
    }

    @Override
    public @Nullable Pending loadElsewhere(long maxWaitNanos, @Nullable Pending earlier) {
        if (!isLoadingElsewhere()) {
            return null;
        }
        values.counts.add(Count.WAITS);
        if (earlier instanceof LoadsElsewhere together && together.add(this)) {
            return together;
        }
        LoadsElsewhere wait =
                new LoadsElsewhere(values.tier, Math.min(maxWaitNanos, SharedTier.LONGEST_WAIT_NANOS), askedAtNanos);
        wait.add(this);
        return wait;
    }

    /** Queues another lookup, which takes no lease. */
    CompletableFuture<?> lookAgain() {
        LedgerStep again = new LedgerStep(new byte[] {'F'}, first.key);
        return membership.queue.add(again)
                ? again.answer.thenRun(() -> step = again)
                : CompletableFuture.failedFuture(new IllegalStateException("Redis is away"));
    }

    private void renew() {
        membership.queue.add(first.as('R'));
    }

    @Override
    public void release() {
        if (released.compareAndSet(false, true)) {
            membership.renewals.remove(renewal);
            membership.queue.add(first.as('D'));
        }
    }

    private final class Reply extends Pending {

        @Override
        public boolean isRoundTrip() {
            return true;
        }

        /** The keys of a bulk call share one limit, which counts from the first wait of any of them. */
        private long send() {
            values.flush();
            return first.sentAtNanos == 0 ? System.nanoTime() : first.sentAtNanos;
        }

        @Override
        public void await() {
            long sentAtNanos = send();
            try {
                first.answer.get(membership.nanosLeft(sentAtNanos), TimeUnit.NANOSECONDS);
                membership.noteCall(true, sentAtNanos);
            } catch (ExecutionException | TimeoutException failure) {
                membership.noteCall(false, sentAtNanos);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public CompletableFuture<?> toFuture() {
            return values.tier.inTime(first.answer, send()).copy();
        }

        /** The future ends by itself, and its end tells the circuit breaker. */
        @Override
        public Duration longestWait() {
            return membership.timeout.multipliedBy(2);
        }
    }
}
