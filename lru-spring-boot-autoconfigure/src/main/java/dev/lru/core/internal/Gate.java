package dev.lru.core.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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

    /** A wrapping tally of the work done in earlier turns, from which a waiting thread can tell how busy others are. */
    private static final long WORK_UNIT = FULL << 3;

    private static final long WORK = WORK_UNIT * Turns.MOST_WORK;
    private static final int WORK_OF_A_CHANGE = 4;

    private static final long NEXT_VERSION = WORK + WORK_UNIT;
    private static final long VERSION = -NEXT_VERSION;

    /** The word sits alone on its cache line, in the middle of an array. */
    private static final int WORD = 7;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    private final long[] line = new long[2 * WORD + 1];
    private final int[] cells = new int[CELLS];
    private final long @Nullable [] times;
    private final Turns turns = new Turns(this::work, System::nanoTime, Backoff::park);

    Gate(boolean keepsTimes) {
        times = keepsTimes ? new long[CELLS] : null;
    }

    long state() {
        return (long) LONGS.getVolatile(line, WORD);
    }

    static boolean sameVersion(long state, long other) {
        return ((state ^ other) & VERSION) == 0;
    }

    /** Whether everything read since the given state belongs to that state's version. */
    boolean isUnchangedSince(long seen) {
        VarHandle.acquireFence();
        long state = state();
        for (int attempt = 0; (state & LOCKED) != 0; attempt++) {
            Backoff.pause(attempt);
            state = state();
        }
        return sameVersion(seen, state);
    }

    /**
     * Buffers a read, which must not be 0. Returns false if the caller has to take the lock instead: the entries
     * have changed since it looked, or the buffer is full.
     */
    boolean append(long seen, int read, long nanos) {
        return tryAppend(seen, read, nanos) || appendContended(seen, read, nanos);
    }

    private boolean tryAppend(long state, int read, long nanos) {
        if ((state & (LOCKED | FULL | DIVERTED)) != 0 || !LONGS.compareAndSet(line, WORD, state, state + 1)) {
            return false;
        }
        int cell = (int) state & (CELLS - 1);
        if (times != null) {
            times[cell] = nanos;
        }
        INTS.setRelease(cells, cell, read);
        return true;
    }

    private boolean appendContended(long seen, int read, long nanos) {
        if ((seen & (FULL | DIVERTED)) == 0) {
            turns.collided();
        }
        for (int attempt = 0; ; attempt++) {
            long state = state();
            if ((state & LOCKED) != 0) {
                Backoff.pause(attempt);
            } else if (!sameVersion(seen, state) || (state & (FULL | DIVERTED)) != 0) {
                return false;
            } else if (tryAppend(state, read, nanos)) {
                return true;
            }
        }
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
        turns.collided();
        for (int attempt = 0; ; attempt++) {
            long state = state();
            if (tryLock(state)) {
                return state;
            }
            if ((state & LOCKED) != 0) {
                Backoff.pause(attempt);
            }
        }
    }

    /** A wrapping tally of the reads and turns so far. */
    int work() {
        return work(state());
    }

    private static int work(long state) {
        return (int) ((state & WORK) / WORK_UNIT) + buffered(state);
    }

    static int buffered(long state) {
        return (int) (state & COUNT);
    }

    /** The buffer itself. A cell that is claimed but not yet filled still reads 0. Set a replayed one back to 0. */
    int[] cells() {
        return cells;
    }

    /** Empties a claimed cell, waiting for a reader that is about to fill it. */
    int take(int cell) {
        int read = (int) INTS.getAcquire(cells, cell);
        for (int attempt = 0; read == 0; attempt++) {
            Backoff.pause(attempt);
            read = (int) INTS.getAcquire(cells, cell);
        }
        cells[cell] = 0;
        return read;
    }

    /** When the read in this cell happened, or 0 if times are not kept. */
    long timeOf(int cell) {
        return times == null ? 0 : times[cell];
    }

    boolean keepsTimes() {
        return times != null;
    }

    void unlock(boolean changed, boolean diverted) {
        long state = line[WORD];
        long version = (state & VERSION) + (changed ? NEXT_VERSION : 0);
        int work = (work(state) + (changed ? WORK_OF_A_CHANGE : 1)) & Turns.MOST_WORK;
        LONGS.setRelease(line, WORD, version | (work * WORK_UNIT) | (diverted ? DIVERTED : 0));
    }
}
