package dev.lru.core.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one word through which every operation takes effect, and the buffer of reads that wait to be replayed.
 *
 * <p>The word holds a version, a lock bit and the number of buffered reads. A reader claims the next cell by raising
 * that number, which works only while the word is unlocked and still has the version under which it looked.
 */
final class Gate {

    static final int CELLS = 256;

    /** The count's top bit: set exactly when the buffer is full. */
    private static final long FULL = CELLS;

    private static final long COUNT = 2 * FULL - 1;
    private static final long LOCKED = FULL << 1;

    /** Sends every read through the lock. */
    private static final long DIVERTED = FULL << 2;

    private static final long NEXT_VERSION = FULL << 3;
    private static final long VERSION = -NEXT_VERSION;

    /** The word sits alone on its cache line, in the middle of an array. */
    private static final int WORD = 7;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final AtomicReferenceFieldUpdater<Gate, @Nullable Throwable> FAILURE =
            AtomicReferenceFieldUpdater.newUpdater(Gate.class, Throwable.class, "failure");

    /**
     * What made the holder leave without unlocking. It sets this itself, with no call, which needs neither stack nor
     * heap. The next thread to want the lock takes it over.
     */
    volatile @Nullable Throwable failure;

    /** That failure, for the thread that took over. */
    @Nullable
    Throwable inherited;

    /** The threads that pause until the lock is free. */
    private final AtomicInteger waiting = new AtomicInteger();

    private final long[] line = new long[2 * WORD + 1];
    private final LongSupplier word = this::state;
    private final boolean keepsTimes;

    private int[] cells = new int[CELLS];
    private long @Nullable [] times;

    Gate(boolean keepsTimes) {
        this.keepsTimes = keepsTimes;
        times = keepsTimes ? new long[CELLS] : null;
    }

    long state() {
        return (long) LONGS.getVolatile(line, WORD);
    }

    static boolean sameVersion(long state, long other) {
        return ((state ^ other) & VERSION) == 0;
    }

    /**
     * Buffers a read, which must not be 0. Returns false if the caller has to take the lock instead: the entries
     * have changed since it looked, or the buffer is full.
     */
    boolean append(long seen, int read, long nanos) {
        return tryAppend(seen, read, nanos) || appendContended(seen, read, nanos);
    }

    private boolean tryAppend(long state, int read, long nanos) {
        int[] reads = cells;
        long[] readTimes = times;
        if ((state & (LOCKED | FULL | DIVERTED)) != 0 || !LONGS.compareAndSet(line, WORD, state, state + 1)) {
            return false;
        }
        // No call from here on: a stack overflow would leave the cell empty, and its replay waiting for ever.
        int cell = (int) state & (CELLS - 1);
        if (readTimes != null) {
            readTimes[cell] = nanos;
        }
        reads[cell] = read;
        return true;
    }

    private boolean appendContended(long seen, int read, long nanos) {
        if ((seen & (FULL | DIVERTED)) == 0) {
            Backoff.afterCollision(word);
        }
        for (int attempt = 0; failure == null; attempt++) {
            long state = state();
            if ((state & LOCKED) != 0) {
                awaitUnlock(attempt);
            } else if (!sameVersion(seen, state) || (state & (FULL | DIVERTED)) != 0) {
                return false;
            } else if (tryAppend(state, read, nanos)) {
                return true;
            }
        }
        return false;
    }

    /** Takes the lock, and returns the state just before. The holder must replay every buffered read. */
    long lock() {
        long state = state();
        return tryLock(state) ? state : lockContended();
    }

    private boolean tryLock(long state) {
        return (state & LOCKED) == 0 && LONGS.compareAndSet(line, WORD, state, state | LOCKED);
    }

    private long lockContended() {
        Backoff.afterCollision(word);
        for (int attempt = 0; ; attempt++) {
            long state = state();
            if (tryLock(state)) {
                return state;
            }
            Throwable left = failure;
            if (left != null && FAILURE.compareAndSet(this, left, null)) {
                inherited = left;
                return line[WORD];
            }
            if ((state & LOCKED) != 0) {
                awaitUnlock(attempt);
            }
        }
    }

    private void awaitUnlock(int attempt) {
        waiting.incrementAndGet();
        Backoff.pause(attempt);
        waiting.updateAndGet(count -> Math.max(0, count - 1));
    }

    /** Between two turns of bulk work, lets waiting threads go first. With no queue, they might otherwise never. */
    void giveWay() {
        if (waiting.get() > 0 && !Backoff.awaitBriefly(() -> waiting.get() == 0)) {
            // An Error may have kept one from counting itself out.
            waiting.set(0);
        }
    }

    static int buffered(long state) {
        return (int) (state & COUNT);
    }

    /** The buffer, once every reader that has claimed one of its cells has filled it. */
    int[] reads(int count) {
        int[] reads = cells;
        for (int cell = 0; cell < count; cell++) {
            if (reads[cell] == 0) {
                await(cell);
            }
        }
        return reads;
    }

    private void await(int cell) {
        for (int attempt = 0; (int) INTS.getAcquire(cells, cell) == 0; attempt++) {
            Backoff.pause(attempt);
        }
    }

    void clearReads(int count) {
        Arrays.fill(cells, 0, count, 0);
    }

    boolean keepsTimes() {
        return keepsTimes;
    }

    /** When the read in this claimed cell happened, or 0 if times are not kept. Its reader's two stores have no order. */
    long takeTime(int cell) {
        long[] readTimes = times;
        if (readTimes == null) {
            return 0;
        }
        long nanos = (long) LONGS.getAcquire(readTimes, cell);
        for (int attempt = 0; nanos == 0; attempt++) {
            Backoff.pause(attempt);
            nanos = (long) LONGS.getAcquire(readTimes, cell);
        }
        readTimes[cell] = 0;
        return nanos;
    }

    /** Forgets the buffered reads. A reader that is about to fill a cell has the old buffer. The version must change. */
    void discardReads() {
        cells = new int[CELLS];
        times = keepsTimes ? new long[CELLS] : null;
    }

    void unlock(boolean changed, boolean diverted) {
        long version = (line[WORD] & VERSION) + (changed ? NEXT_VERSION : 0);
        LONGS.setRelease(line, WORD, version | (diverted ? DIVERTED : 0));
    }
}
