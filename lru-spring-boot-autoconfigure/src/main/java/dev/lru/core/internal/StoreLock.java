package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.load.KeyMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the single-threaded {@link Store} safe and linearizable for many threads.
 *
 * <h2>Why the order is exact</h2>
 *
 * <p>Every operation takes effect at one atomic step on the {@link Gate}'s word, so all operations on a cache stand in
 * one order, and that order agrees with real time.
 *
 * <p>A <b>read</b> notes the word's version, looks its key up with no lock, and then claims the next cell of the read
 * buffer. The claim succeeds only if the version is the same and the word is unlocked, so what the read found was true
 * at that instant. It writes its slot into the cell and returns. No read is dropped: one that finds the buffer full,
 * or the version changed, takes the lock and looks again.
 *
 * <p><b>Everything else</b> is a turn under the lock, which stops further claims and first replays the buffer in order.
 * So each eviction is chosen from an order that includes every earlier hit and no later one. The buffer is short, so
 * no call pays for a long backlog.
 *
 * <h2>What runs under the lock</h2>
 *
 * <p>The lock guards the store and its running loads. Loaders, weighers, predicates and listeners run outside it. A
 * key's {@code equals} runs under it only before any change, so an exception from it leaves the cache whole.
 *
 * <h2>Errors</h2>
 *
 * <p>A stack overflow or a lack of memory can end a turn anywhere, with no room left even to unlock. The holder then
 * only leaves a mark. The next thread takes the lock over, and starts the cache empty.
 */
final class StoreLock {

    /** One turn's work. */
    interface Turn<T extends @Nullable Object> {

        /** Is given the slot of the turn's key, or 0. */
        @Nullable
        T run(int slot);
    }

    /** A buffered read that is negative is a miss on the hash in its other bits. */
    private static final int MISS = Integer.MIN_VALUE;

    /** The time of a read that did not look at the clock. */
    private static final long NO_TIME = -1;

    private final Store store;
    private final Gate gate;
    private final Timekeeper time;

    /** Guarded by the lock. */
    private boolean replaying;

    StoreLock(Store store, Timekeeper time, boolean countsIdleTime) {
        this.store = store;
        this.time = time;
        gate = new Gate(countsIdleTime);
    }

    /** Returns {@code ABSENT}, or else the value or its {@link Entry}.  */
    @Nullable
    Object read(Object key, int hash, Purpose purpose, boolean asEntry) {
        long seen = gate.state();
        Slots slots = store.slots;
        int slot = findUnlocked(slots, key, hash);
        if (slot > 0) {
            Object held = slots.table.held(slot);
            Object found = asEntry ? slots.entry(slot) : held == Table.NO_ROW ? null : held;
            boolean usable = held != Table.NO_ROW || purpose == Purpose.BULK_LOAD;
            if (usable && claim(slots, slot, seen, purpose)) {
                return found;
            }
        } else if (slot == 0 && (purpose != Purpose.GET || gate.append(seen, hash | MISS, NO_TIME))) {
            return ABSENT;
        }
        return readLocked(new Key(key, hash, 0), purpose, asEntry);
    }

    /** It takes no lock, so {@code ABSENT} only means that the caller must build the key and look again. */
    @Nullable
    Object read(@Nullable Object[] parts, int hash, KeyMatcher matcher) {
        long seen = gate.state();
        Slots slots = store.slots;
        int slot = slots.table.find(parts, hash, matcher);
        Object value = slots.table.held(slot);
        return slot != 0 && value != Table.NO_ROW && claim(slots, slot, seen, Purpose.LOAD) ? value : ABSENT;
    }

    /** Makes a slot that was found without the lock a hit, if it can. */
    private boolean claim(Slots slots, int slot, long seen, Purpose purpose) {
        Expiry expiry = slots.expiry;
        if (expiry == null) {
            return gate.append(seen, slot, NO_TIME);
        }
        long now = time.nanos();
        // A hit that is still buffered may have extended its life, so only the lock can confirm an expiry.
        return !expiry.isExpired(slot, now)
                && !(purpose != Purpose.GET && expiry.needsRefresh(slot, now))
                && gate.append(seen, slot, now);
    }

    /** The slot, 0, or -1 if only a search under the lock can tell. */
    private static int findUnlocked(Slots slots, Object key, int hash) {
        try {
            return slots.table.find(key, hash);
        } catch (RuntimeException failure) {
            // During a change, equals may have been shown a key that it would otherwise never meet.
            return -1;
        }
    }

    private @Nullable Object readLocked(Key key, Purpose purpose, boolean asEntry) {
        return turn(key, slot -> {
            if (store.isLive(slot)
                    && !store.hidesRowless(slot, purpose)
                    && !(purpose != Purpose.GET && store.needsRefresh(slot))) {
                store.hit(slot, key);
                return asEntry ? store.slots.entry(slot) : store.slots.table.value(slot);
            }
            if (purpose == Purpose.GET) {
                store.miss(slot, key);
            }
            return ABSENT;
        });
    }

    /** Runs one turn under the lock, and then tells what it caused. The key's search comes first, to keep it short. */
    @SuppressWarnings("NullAway") // It returns null only where its T is nullable.
    <T extends @Nullable Object> T turn(@Nullable Key key, Turn<T> turn) {
        long seen = gate.state();
        Slots searched = store.slots;
        long now = searched.expiry == null ? 0 : time.nanos();
        int slot = key == null ? 0 : findUnlocked(searched, key.object, key.hash);
        T result;
        Events.Batch events;
        long locked = gate.lock();
        try {
            boolean unchanged = catchUp(locked) && Gate.sameVersion(seen, locked);
            store.advanceTo(now);
            if (key != null) {
                slot = store.dropIfDead(unchanged && slot >= 0 ? slot : store.slots.table.find(key.object, key.hash));
            }
            result = turn.run(slot);
            events = store.events.take();
            gate.unlock(store.endTurn(), store.showsOperations());
        } catch (Throwable failure) {
            gate.failure = failure;
            throw failure;
        }
        if (events != null) {
            events.dispatch();
        }
        return result;
    }

    /** Applies the buffered reads in order. Returns false if instead it took over from a turn that failed. */
    private boolean catchUp(long locked) {
        if (gate.inherited != null) {
            recover(gate.inherited);
            return false;
        }
        int count = Gate.buffered(locked);
        if (count > 0) {
            replaying = true;
            replay(gate.reads(count), count);
            gate.clearReads(count);
            replaying = false;
        }
        return true;
    }

    private void replay(int[] reads, int count) {
        for (int cell = 0; cell < count; ) {
            store.advanceTo(gate.takeTime(cell));
            if (reads[cell] < 0) {
                store.miss(reads[cell++] & ~MISS);
            } else {
                int end = cell + 1;
                while (end < count && reads[end] > 0 && !gate.keepsTimes()) {
                    end++;
                }
                store.hits(reads, cell, end);
                cell = end;
            }
        }
    }

    private void recover(Throwable failure) {
        if (failure instanceof Error || store.hasChanged() || replaying) {
            store.discard();
            gate.discardReads();
        }
        replaying = false;
        gate.inherited = null;
    }

    /** Runs turns until one returns true, and lets other threads in between. */
    void inTurns(BooleanSupplier step) {
        while (!turn(null, slot -> step.getAsBoolean())) {
            gate.giveWay();
        }
    }

    void giveWay() {
        gate.giveWay();
    }

    /** Runs the action in a turn, once every dead entry is dropped. */
    <T extends @Nullable Object> T whenTidy(Supplier<T> action) {
        List<T> result = new ArrayList<>(1);
        inTurns(() -> store.dropDead() && result.add(action.get()));
        return result.get(0);
    }
}
