package dev.lru.core.internal;

import static dev.lru.core.internal.Lifetimes.NEVER;
import static dev.lru.core.internal.Lifetimes.plus;

import org.jspecify.annotations.Nullable;

/**
 * When each slot expires, and which one does first.
 *
 * <p>Entries with the cache's common lifetime expire in the order of their writes, so a list holds them. Idle entries
 * expire in the order of their use, which the cache keeps anyway. Only a lifetime of an entry's own needs the heap.
 */
final class Expiry {

    private final Lifetimes<?, ?> lifetimes;
    private final long[] deadlines;
    private final long[] writtenAt;
    private final long @Nullable [] usedAt;
    private final SlotList inWriteOrder;
    private final @Nullable DeadlineHeap irregular;

    Expiry(Lifetimes<?, ?> lifetimes, int slots) {
        this.lifetimes = lifetimes;
        deadlines = new long[slots];
        writtenAt = new long[slots];
        usedAt = lifetimes.afterAccessNanos() == NEVER ? null : new long[slots];
        inWriteOrder = new SlotList(slots);
        irregular = lifetimes.differByEntry() ? new DeadlineHeap(deadlines) : null;
    }

    Expiry(Expiry old, Move move) {
        lifetimes = old.lifetimes;
        deadlines = move.of(old.deadlines);
        writtenAt = move.of(old.writtenAt);
        usedAt = old.usedAt == null ? null : move.of(old.usedAt);
        inWriteOrder = new SlotList(move.slots());
        for (int slot = old.inWriteOrder.oldest(); slot != 0; slot = old.inWriteOrder.newer(slot)) {
            inWriteOrder.add(move.target(slot));
        }
        irregular = old.irregular == null ? null : old.irregular.moved(move, deadlines);
    }

    long expiresAt(int slot) {
        long deadline = deadlines[slot];
        return usedAt == null ? deadline : Math.min(deadline, plus(usedAt[slot], lifetimes.afterAccessNanos()));
    }

    long writeDeadline(int slot) {
        return deadlines[slot];
    }

    long writtenAt(int slot) {
        return writtenAt[slot];
    }

    boolean isExpired(int slot, long now) {
        return expiresAt(slot) <= now;
    }

    boolean needsRefresh(int slot, long now) {
        return lifetimes.refreshNanos() != NEVER && now - writtenAt[slot] >= lifetimes.refreshNanos();
    }

    long graceNanos() {
        return lifetimes.graceNanos();
    }

    /** The slot that expired first, if any did by the given time, or 0. */
    int firstExpired(long time, int leastRecentlyUsed) {
        int first = earlier(inWriteOrder.oldest(), irregular == null ? 0 : irregular.earliest());
        if (usedAt != null) {
            first = earlier(first, leastRecentlyUsed);
        }
        return first != 0 && isExpired(first, time) ? first : 0;
    }

    private int earlier(int slot, int other) {
        return slot == 0 || (other != 0 && expiresAt(other) < expiresAt(slot)) ? other : slot;
    }

    void add(int slot, long now, long lifetimeNanos) {
        deadlines[slot] = plus(now, lifetimeNanos);
        writtenAt[slot] = now;
        use(slot, now);
        if (deadlines[slot] == NEVER) {
            return;
        }
        if (irregular == null || lifetimeNanos == lifetimes.afterWriteNanos()) {
            inWriteOrder.add(slot);
        } else {
            irregular.add(slot);
        }
    }

    void use(int slot, long now) {
        if (usedAt != null) {
            usedAt[slot] = now;
        }
    }

    void remove(int slot) {
        if (deadlines[slot] != NEVER && (irregular == null || !irregular.remove(slot))) {
            inWriteOrder.remove(slot);
        }
    }
}
