package dev.lru.shared;

import dev.lru.core.load.Futures;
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

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final RedisValues values;
    private final Membership membership;
    private final byte[] name;
    private final LedgerStep first;
    private final Offer offer;
    private final long askedAtNanos = System.nanoTime();
    private final Runnable renewal = this::renew;
    private final AtomicBoolean released;

    /** The latest lookup. */
    private volatile LedgerStep step;

    private volatile boolean taken;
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
        taken = true;
        byte[] answer = answerOf(step);
        StoredRecord record = recordIn(answer);
        if (step == first && record != null) {
            // Redis gives the lease only where there is no record.
            released.set(true);
        } else if (step == first && !released.get()) {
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
    private boolean isLoadingElsewhere(byte[] answer) {
        StoredRecord record = recordIn(answer);
        return record != null
                && record.kind() == StoredRecord.LEASE
                && record.writer() != values.tier.self
                && (offer == Offer.A_LOAD || record.content()[0] == 1);
    }

    @Override
    public @Nullable Pending loadElsewhere(long maxWaitNanos) {
        if (!isLoadingElsewhere(answerOf(step))) {
            return null;
        }
        values.counts.add(Count.WAITS);
        taken = false;
        return new LoadElsewhere(Math.min(maxWaitNanos, SharedTier.LONGEST_WAIT_NANOS));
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

    /** Sends the step. The future ends on some thread of ours, once the step is answered or is too late. */
    private CompletableFuture<Boolean> inTime(LedgerStep lookup, long nanos) {
        values.flush();
        return values.tier
                .threads
                .within(nanos, lookup.answer)
                .handleAsync((answer, failure) -> noteOutcome(failure == null), values.tier.threads);
    }

    private boolean noteOutcome(boolean answered) {
        if (answered) {
            membership.callSucceeded();
        } else {
            membership.callFailed();
        }
        return answered;
    }

    private final class Reply extends Pending {

        @Override
        public boolean isRoundTrip() {
            return true;
        }

        /** The keys of a bulk call share one limit, which counts from the first wait of any of them. */
        private long nanosLeft() {
            values.flush();
            long sent = first.sentAtNanos == 0 ? System.nanoTime() : first.sentAtNanos;
            return membership.timeout.toNanos() - (System.nanoTime() - sent);
        }

        @Override
        public void await() {
            try {
                first.answer.get(nanosLeft(), TimeUnit.NANOSECONDS);
                noteOutcome(true);
            } catch (ExecutionException | TimeoutException failure) {
                noteOutcome(false);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public CompletableFuture<?> toFuture() {
            return inTime(first, nanosLeft()).copy();
        }

        /** The future ends by itself, and its end tells the circuit breaker. */
        @Override
        public Duration longestWait() {
            return membership.timeout.multipliedBy(2);
        }
    }

    /** Looks again, less and less often, until the lease has given way to a value or to nothing. */
    private final class LoadElsewhere extends Pending {

        private final long maxWaitNanos;
        private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

        LoadElsewhere(long maxWaitNanos) {
            this.maxWaitNanos = maxWaitNanos;
            lookAgainAfter(FIRST_PAUSE_NANOS);
        }

        private long nanosLeft() {
            return maxWaitNanos - (System.nanoTime() - askedAtNanos);
        }

        private void lookAgainAfter(long pause) {
            Futures.whenDone(values.tier.threads.pause(Math.min(pause, nanosLeft())), () -> lookAgain(pause));
        }

        private void lookAgain(long pause) {
            LedgerStep again = new LedgerStep(new byte[] {'F'}, first.key);
            if (taken
                    || ended.isDone()
                    || nanosLeft() <= 0
                    || membership.sessionForCalls() == null
                    || !membership.queue.add(again)) {
                ended.complete(null);
                return;
            }
            Futures.whenDone(inTime(again, membership.timeout.toNanos()), () -> {
                step = again;
                if (isLoadingElsewhere(answerOf(again))) {
                    lookAgainAfter(Math.min(pause + pause / 2, LONGEST_PAUSE_NANOS));
                } else {
                    ended.complete(null);
                }
            });
        }

        @Override
        public void await() throws ExecutionException {
            // What this caller has loaded so far may be what the other instance waits for.
            values.flush();
            try {
                ended.get(nanosLeft(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException gaveUp) {
                ended.complete(null);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public CompletableFuture<?> toFuture() {
            return ended;
        }

        @Override
        public Duration longestWait() {
            return Duration.ofNanos(maxWaitNanos);
        }
    }
}
