package dev.lru.shared;

import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Futures;
import dev.lru.freshness.ledger.Labels;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This instance's steps on the ledger, which Redis takes in the order in which they were queued. Queuing never blocks.
 * Steps that are queued together share a round trip. Writes wait here while Redis is away, and other steps do not.
 */
final class StepQueue {

    /** Past so many waiting labels, a new epoch takes their place. */
    private static final int MOST_WAITING = 1 << 16;

    private static final int MOST_WORK_A_CALL = 4000;
    private static final long MOST_BYTES_IN_FLIGHT = 64 << 20;

    final LongAdder calls = new LongAdder();

    private final byte[] ledgerKey;
    private final byte[] self;
    private final Consumer<Position> onReply;

    /** Held from taking steps until they are with the client. An I/O thread's commands would jump the queue. */
    private final ReentrantLock sending = new ReentrantLock();

    private final AtomicLong bytesInFlight = new AtomicLong();
    private final Set<Long> ownWrites = new HashSet<>();
    private final Set<Long> foreignWrites = new HashSet<>();
    private List<LedgerStep> steps = new ArrayList<>();
    private boolean voiding;
    private volatile boolean waiting;
    private volatile @Nullable RedisSession session;

    /** Only the replies use this, and they come one after another. */
    private volatile long lastClock;

    /** @param onReply hears each reply's position on an I/O thread, or {@link Position#NONE} after a failure */
    StepQueue(byte[] ledgerKey, long self, Consumer<Position> onReply) {
        this.ledgerKey = ledgerKey;
        this.self = ByteBuffer.allocate(Long.BYTES).putLong(self).array();
        this.onReply = onReply;
    }

    /** An entry that has too many labels holds that of the whole section. */
    static void addWithWhole(Set<Long> labels, long label) {
        labels.add(label);
        labels.add(Labels.wholeOf(label));
    }

    synchronized void write(long label, boolean own) {
        addWithWhole(own ? ownWrites : foreignWrites, label);
        waiting = true;
        if (ownWrites.size() + foreignWrites.size() > MOST_WAITING) {
            ownWrites.clear();
            foreignWrites.clear();
            voiding = true;
        }
    }

    synchronized void voidAll() {
        voiding = true;
        waiting = true;
    }

    boolean add(LedgerStep step) {
        return addIf(step, () -> true);
    }

    synchronized boolean addIf(LedgerStep step, BooleanSupplier condition) {
        if (session == null || !condition.getAsBoolean()) {
            return false;
        }
        queueWrites();
        steps.add(step);
        bytesInFlight.addAndGet(step.argument.length);
        waiting = true;
        return true;
    }

    boolean hasRoom() {
        return bytesInFlight.get() < MOST_BYTES_IN_FLIGHT;
    }

    private void queueWrites() {
        if (voiding) {
            queueWrite(LedgerStep.newEpoch());
            voiding = false;
        }
        queueWrites(ownWrites, true);
        queueWrites(foreignWrites, false);
    }

    private void queueWrites(Set<Long> labels, boolean own) {
        if (!labels.isEmpty()) {
            List<Long> all = List.copyOf(labels);
            for (int from = 0; from < all.size(); from += LedgerStep.MOST_LABELS) {
                queueWrite(LedgerStep.writes(
                        own, all.subList(from, Math.min(all.size(), from + LedgerStep.MOST_LABELS))));
            }
            labels.clear();
        }
    }

    private void queueWrite(LedgerStep step) {
        steps.add(step);
        bytesInFlight.addAndGet(step.argument.length);
    }

    /** @param next null when Redis is away */
    void use(@Nullable RedisSession next) {
        List<LedgerStep> dropped;
        synchronized (this) {
            session = next;
            dropped = steps;
            steps = new ArrayList<>();
        }
        fail(dropped, new IllegalStateException("The connection to Redis has ended"));
    }

    /** Sends what is queued, and does not wait for the reply. Never call it on an I/O thread of the session. */
    void flush() {
        if (!waiting) {
            return;
        }
        sending.lock();
        try {
            RedisSession current;
            List<LedgerStep> taken;
            synchronized (this) {
                current = session;
                if (current == null) {
                    return;
                }
                queueWrites();
                taken = steps;
                steps = new ArrayList<>();
                waiting = false;
            }
            send(current, taken);
        } finally {
            sending.unlock();
        }
    }

    private void send(RedisSession current, List<LedgerStep> all) {
        int from = 0;
        try {
            while (from < all.size()) {
                int end = from;
                for (int work = 0; end < all.size() && work < MOST_WORK_A_CALL; end++) {
                    work += all.get(end).work();
                }
                call(current, all.subList(from, end));
                from = end;
            }
        } catch (RuntimeException | Error unsent) {
            current.fail(unsent);
            fail(all.subList(from, all.size()), unsent);
            onReply.accept(Position.NONE);
        }
    }

    private void call(RedisSession current, List<LedgerStep> batch) {
        List<byte[]> keys = new ArrayList<>(1 + batch.size());
        byte[][] arguments = new byte[1 + batch.size()][];
        keys.add(ledgerKey);
        arguments[0] = self;
        long now = System.nanoTime();
        for (int i = 0; i < batch.size(); i++) {
            LedgerStep step = batch.get(i);
            step.sentAtNanos = now;
            arguments[1 + i] = step.argument;
            if (step.key != null) {
                keys.add(step.key);
            }
        }
        calls.increment();
        Futures.whenDone(current.onLedger(keys.toArray(new byte[0][]), arguments), (reply, failure) -> {
            if (failure != null) {
                current.fail(failure);
            }
            Throwable spoiled = current.failure();
            if (spoiled == null) {
                answer(batch, requireNonNull(reply));
            } else {
                fail(batch, spoiled);
                onReply.accept(Position.NONE);
            }
        });
    }

    private void answer(List<LedgerStep> batch, List<Object> reply) {
        byte[] head = (byte[]) reply.get(0);
        Position position = Position.of(head);
        // A clock that goes back is that of an old snapshot.
        boolean wentBack = head.length > 0 && position.clock() < lastClock;
        lastClock = head.length > 0 ? position.clock() : lastClock;
        if (wentBack) {
            voidAll();
        }
        onReply.accept(wentBack ? Position.NONE : position);
        int next = 1;
        for (LedgerStep step : batch) {
            bytesInFlight.addAndGet(-step.argument.length);
            step.answer.complete(!step.isFetch() ? head : wentBack ? new byte[0] : (byte[]) reply.get(next++));
        }
    }

    private void fail(List<LedgerStep> batch, Throwable failure) {
        for (LedgerStep step : batch) {
            if (step.isWrite()) {
                voidAll();
            }
            bytesInFlight.addAndGet(-step.argument.length);
            step.answer.completeExceptionally(failure);
        }
    }
}
