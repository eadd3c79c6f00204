package dev.lru.freshness.ledger;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The writes of one call, transaction or request. Each is kept with the foreign write that it hides in the ledger. */
public final class OwnWrites implements Writer {

    private record InScope(Writer call, OwnWrites scope, long begunAt) implements Writer {
        @Override
        public void wrote(long moment, long displaced) {
            call.wrote(moment, displaced);
            scope.wrote(moment, displaced);
        }

        @Override
        public long excusing(long moment) {
            long foreign = call.excusing(moment);
            return foreign > begunAt ? foreign : scope.excusing(foreign);
        }
    }

    private static final int MOST = 1 << 16;

    private final @Nullable OwnWrites outer;
    private long[] moments = new long[4];
    private long[] hidden = new long[4];
    private int size;

    /** @param outer the work that this is part of, whose writes these are too */
    public OwnWrites(@Nullable OwnWrites outer) {
        this.outer = outer;
    }

    /** The writer for a call in this transaction or request, whose other writes are excused only if they came before it. */
    public Writer around(Writer call, long begunAt) {
        return new InScope(call, this, begunAt);
    }

    @Override
    public void wrote(long moment, long displaced) {
        for (OwnWrites owner = this; owner != null; owner = owner.outer) {
            owner.append(moment, displaced);
        }
    }

    /** A write that is forgotten, or that another thread adds out of order, only counts as foreign. */
    private synchronized void append(long moment, long displaced) {
        long foreign = excusing(displaced);
        if (size == MOST) {
            size = MOST / 2;
            System.arraycopy(moments, size, moments, 0, size);
            System.arraycopy(hidden, size, hidden, 0, size);
        } else if (size == moments.length) {
            hidden = Arrays.copyOf(hidden, 4 * size);
            moments = Arrays.copyOf(moments, 4 * size);
        }
        moments[size] = moment;
        hidden[size++] = foreign;
    }

    @Override
    public synchronized long excusing(long moment) {
        int at = Arrays.binarySearch(moments, 0, size, moment);
        return at < 0 ? moment : hidden[at];
    }
}
