package dev.lru.shared;

import dev.lru.freshness.ledger.Moments;
import org.jspecify.annotations.Nullable;

/** For each recent moment of this instance, the position up to which its heap had heard of every write. */
final class Timeline {

    /** Work that began so many messages ago is not shared. */
    private static final int LENGTH = 1 << 14;

    private final long[] moments = new long[LENGTH];
    private final long[] clocks = new long[LENGTH];
    private long count;
    private volatile long epoch;

    /** The epoch whose earlier writes this instance has settled with a clear, or 0. */
    long epoch() {
        return epoch;
    }

    synchronized void restartAt(Position position) {
        epoch = position.epoch();
        count = 0;
        add(position);
    }

    synchronized void add(Position position) {
        if (position.epoch() == epoch && (count == 0 || position.clock() > clocks[index(count - 1)])) {
            moments[index(count)] = Moments.next();
            clocks[index(count++)] = position.clock();
        }
    }

    /** Null if the moment is before all that is known. */
    synchronized @Nullable Position at(long moment) {
        for (long each = count - 1; each >= Math.max(0, count - LENGTH); each--) {
            if (moments[index(each)] <= moment) {
                return new Position(epoch, clocks[index(each)]);
            }
        }
        return null;
    }

    private static int index(long number) {
        return (int) (number % LENGTH);
    }
}
