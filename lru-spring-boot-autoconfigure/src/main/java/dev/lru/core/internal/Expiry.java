package dev.lru.core.internal;

import static dev.lru.core.internal.Lifetimes.NEVER;
import static dev.lru.core.internal.Lifetimes.plus;

import dev.lru.core.internal.column.LongColumn;
import dev.lru.core.order.SlotList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * When each slot expires or is to be loaded again, and which one expires first.
 *
 * <p>Most entries expire in the order of their writes, so a list holds them. Idle entries expire in the order of their
 * use, which the cache keeps anyway. Only a deadline that is out of order needs the heap. A time of 0 means none, so a
 * cache can begin to expire entries while it holds others.
 */
final class Expiry {

    private static final long FIRST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** So many entries that are written together may be refreshed together. */
    private static final int HARMLESS_BURST = 8;

    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final Lifetimes<?, ?> lifetimes;
    private final boolean countsIdleTime;
    private final boolean refreshes;

    private final LongColumn deadlines = new LongColumn();
    private final LongColumn writtenAt = new LongColumn();
    private final LongColumn usedAt = new LongColumn();
    private final LongColumn refreshAt = new LongColumn();
    private final LongColumn retryAt = new LongColumn();
    private final LongColumn retryDelays = new LongColumn();
    private final List<LongColumn> columns = List.of(deadlines, writtenAt, usedAt, refreshAt, retryAt, retryDelays);

    private final SlotList inWriteOrder = new SlotList();
    private final DeadlineHeap outOfOrder = new DeadlineHeap(deadlines);

    private long burstEndsAt;
    private int burst;

    Expiry(Lifetimes<?, ?> lifetimes) {
        this.lifetimes = lifetimes;
        countsIdleTime = lifetimes.countsIdleTime();
        refreshes = lifetimes.refreshNanos() != NEVER;
    }

    long expiresAt(int slot) {
        long deadline = writeDeadline(slot);
        return countsIdleTime ? Math.min(deadline, plus(usedAt.get(slot), lifetimes.afterAccessNanos())) : deadline;
    }

    long writeDeadline(int slot) {
        long deadline = deadlines.get(slot);
        return deadline == 0 ? NEVER : deadline;
    }

    long freshUntil(int slot) {
        return refreshes ? Math.min(writeDeadline(slot), refreshAt.get(slot)) : writeDeadline(slot);
    }

    long writtenAt(int slot) {
        return writtenAt.get(slot);
    }

    boolean isExpired(int slot, long now) {
        return expiresAt(slot) <= now;
    }

    boolean needsRefresh(int slot, long now) {
        return refreshes && refreshAt.get(slot) <= now;
    }

    long graceNanos() {
        return lifetimes.graceNanos();
    }

    /** Whether a load of this entry has failed since it was written. */
    boolean hasFailed(int slot) {
        return retryAt.get(slot) != 0;
    }

    boolean isBackingOff(int slot, long now) {
        return now < retryAt.get(slot);
    }

    /** Loads that fail together count as one attempt. */
    void backOff(int slot, long now) {
        if (!isBackingOff(slot, now)) {
            long delay = Math.min(Math.max(FIRST_RETRY_NANOS, 2 * retryDelays.get(slot)), LONGEST_RETRY_NANOS);
            retryDelays.set(slot, delay);
            retryAt.set(slot, now + delay);
        }
    }

    /** The slot that expired first, if any did by the given time, or 0. */
    int firstExpired(long time, int leastRecentlyUsed) {
        int first = earlier(inWriteOrder.oldest(), outOfOrder.earliest());
        if (countsIdleTime) {
            first = earlier(first, leastRecentlyUsed);
        }
        return first != 0 && isExpired(first, time) ? first : 0;
    }

    private int earlier(int slot, int other) {
        return slot == 0 || (other != 0 && expiresAt(other) < expiresAt(slot)) ? other : slot;
    }

    void add(int slot, long written, long deadline, long now) {
        writtenAt.set(slot, written);
        use(slot, now);
        if (refreshes) {
            refreshAt.set(slot, plus(written, refreshAge(now)));
        }
        if (deadline == NEVER) {
            return;
        }
        deadlines.set(slot, deadline);
        boolean usual = deadline == plus(written, lifetimes.afterWriteNanos());
        if (usual && deadline >= deadlines.get(inWriteOrder.newest())) {
            inWriteOrder.add(slot);
        } else {
            outOfOrder.add(slot);
        }
    }

    /** Entries that are written together are refreshed up to a fifth early, each by another amount. */
    private long refreshAge(long now) {
        long age = lifetimes.refreshNanos();
        if (now > burstEndsAt) {
            burstEndsAt = plus(now, (long) (Lifetimes.REFRESH_SPREAD * age));
            burst = 0;
        }
        burst = (burst + 1) & Integer.MAX_VALUE;
        return burst <= HARMLESS_BURST
                ? age
                : age - (long) (Lifetimes.REFRESH_SPREAD * age * (burst * GOLDEN_RATIO % 1));
    }

    void use(int slot, long now) {
        if (countsIdleTime) {
            usedAt.set(slot, now);
        }
    }

    void remove(int slot) {
        if (deadlines.get(slot) != 0) {
            if (!outOfOrder.remove(slot)) {
                inWriteOrder.remove(slot);
            }
            deadlines.set(slot, 0);
        }
        if (hasFailed(slot)) {
            retryAt.set(slot, 0);
            retryDelays.set(slot, 0);
        }
    }

    void move(int from, int to) {
        if (deadlines.get(from) != 0 && !outOfOrder.move(from, to)) {
            inWriteOrder.move(from, to);
        }
        for (LongColumn column : columns) {
            long time = column.get(from);
            if (time != 0 || column.get(to) != 0) {
                column.set(to, time);
                column.set(from, 0);
            }
        }
    }

    void truncate(int slots) {
        columns.forEach(column -> column.truncate(slots));
        inWriteOrder.truncate(slots);
        outOfOrder.truncate(slots);
    }
}
