package dev.lru.core.internal;

import dev.lru.core.LruStats;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The contract's rules and the counts, for one thread at a time. Guarded by the engine's lock. */
final class Store {

    /** From this many buffered reads on, it pays to apply plain hits in bulk. */
    private static final int LONG_RUN = 16;

    private final Settings<?, ?> settings;
    private final Timekeeper time;
    private final Removals<?, ?> removals;

    /** Also read without the lock, by readers whose findings the gate then confirms. */
    Slots slots;

    private int capacity;
    private long maxWeight;
    private boolean changed;

    /** The latest time that any operation has seen, so that times follow the order of effect. */
    private long now;

    private @Nullable Observer observer;
    private int hitsUntilSample = Integer.MAX_VALUE;

    private long hits;
    private long misses;
    private long puts;
    private long evictions;
    private long refusals;
    private long staleServed;
    private LruStats atReset = totals();

    Store(Settings<?, ?> settings, Timekeeper time, Removals<?, ?> removals) {
        this.settings = settings;
        this.time = time;
        this.removals = removals;
        slots = new Slots(settings, false);
        capacity = settings.capacity();
        maxWeight = settings.maxWeight();
    }

    static int missOf(int hash) {
        return hash | Integer.MIN_VALUE;
    }

    /** Applies the buffered reads in order. A positive one is the slot of a hit; a negative one is a miss. */
    void replay(Gate gate, int count) {
        int cell = 0;
        try {
            while (cell < count) {
                if (count - cell >= LONG_RUN && !gate.keepsTimes()) {
                    cell += hitRun(gate.cells(), cell, Math.min(count - cell, hitsUntilSample) - 1);
                }
                int read = gate.take(cell++);
                if (read > 0) {
                    advanceTo(gate.timeOf(cell - 1));
                    hit(read);
                } else {
                    miss(read & Integer.MAX_VALUE);
                }
            }
        } finally {
            // Only if the observer ran out of memory or stack. The next readers need empty cells.
            while (cell < count) {
                gate.take(cell++);
            }
        }
    }

    /** Applies and empties cells up to the first that is no hit, and returns their number. */
    private int hitRun(int[] cells, int from, int most) {
        int run = slots.promoteRun(cells, from, from + most);
        Arrays.fill(cells, from, from + run, 0);
        hits += run;
        hitsUntilSample -= run;
        return run;
    }

    void advanceTo(long nanos) {
        if (nanos > now) {
            now = nanos;
        }
    }

    long now() {
        return now;
    }

    void hit(int slot) {
        hits++;
        if (--hitsUntilSample == 0) {
            hitsUntilSample = Integer.MAX_VALUE;
            if (observer != null) {
                hitsUntilSample = observer.sampledHit(slot, slots);
            }
        }
        slots.promote(slot);
        if (slots.expiry != null) {
            slots.expiry.use(slot, now);
        }
    }

    /** Counts a lookup that was answered without an entry, by a running load or a transaction. */
    void hitElsewhere() {
        hits++;
    }

    void miss(int hash) {
        misses++;
        if (observer != null) {
            observer.missed(hash);
        }
    }

    /** Counts a miss on a key that is still held, but expired or due for its refresh. */
    void missStale() {
        misses++;
        if (observer != null) {
            observer.missedStale();
        }
    }

    void refused() {
        refusals++;
    }

    void servedStale() {
        staleServed++;
    }

    /** Whether the slot, which may be 0, has an entry that may be served. */
    boolean isLive(int slot) {
        return slot != 0 && (slots.expiry == null || !slots.expiry.isExpired(slot, now));
    }

    boolean needsRefresh(int slot) {
        return slots.expiry != null && slots.expiry.needsRefresh(slot, now);
    }

    /** Drops the entry if it is too old even to stand in. Returns its slot if it stays, and otherwise 0. */
    int dropIfDead(int slot) {
        Expiry expiry = slots.expiry;
        if (slot == 0 || expiry == null || !expiry.isExpired(slot, now - expiry.graceNanos())) {
            return slot;
        }
        remove(slot, Departure.EXPIRED);
        return 0;
    }

    /** Drops at most so many dead entries, and returns whether none is left. */
    boolean dropDead(int most) {
        Expiry expiry = slots.expiry;
        for (int dropped = 0; expiry != null; dropped++) {
            int slot = expiry.firstExpired(now - expiry.graceNanos(), slots.order.oldest());
            if (slot == 0) {
                break;
            }
            if (dropped == most) {
                return false;
            }
            remove(slot, Departure.EXPIRED);
        }
        return true;
    }

    /** Writes a key, given its present slot or 0. */
    void write(int present, Object key, int hash, @Nullable Object value, long weight, long lifetime, long digest) {
        if (weight > maxWeight) {
            refused();
            noteGone(key, hash, present, weight, Departure.OVERSIZED);
            if (present != 0) {
                drop(present, Departure.OVERSIZED, true);
            }
            return;
        }
        if (capacity == 0) {
            noteGone(key, hash, 0, -1, Departure.CAPACITY);
            return;
        }
        if (lifetime == 0 && slots.expiry != null && slots.expiry.graceNanos() == 0) {
            // Storing what has already expired would cost a live entry its place.
            remove(present, key, hash, Departure.EXPIRED);
            return;
        }
        int tick = time.tick();
        int slot;
        if (isLive(present)) {
            slot = present;
            replace(slot, value, weight);
        } else {
            if (present != 0) {
                remove(present, Departure.EXPIRED, slots.table.value(present) != value);
            }
            slot = add(key, hash, value, weight, digest);
        }
        changed = true;
        puts++;
        slots.order.setTick(slot, tick);
        if (slots.expiry != null) {
            slots.expiry.add(slot, now, lifetime);
        }
    }

    /** Counts a put whose value may already be stale, and so leaves its key absent. */
    void putAndLost(int present, Object key, int hash) {
        puts++;
        remove(present, key, hash, Departure.EXPLICIT);
    }

    private void replace(int slot, @Nullable Object value, long weight) {
        // As the newest, this entry is the last to be chosen while room is made.
        slots.promote(slot);
        if (slots.expiry != null) {
            slots.expiry.use(slot, now);
        }
        while (weight - slots.weight(slot) > maxWeight - slots.totalWeight()) {
            evict(Departure.WEIGHT);
        }
        Object old = slots.table.value(slot);
        if (old != value) {
            removals.valueLeft(slots.table.key(slot), old, Departure.REPLACED);
        }
        slots.replace(slot, value, weight);
    }

    private int add(Object key, int hash, @Nullable Object value, long weight, long digest) {
        int most = Math.min(capacity, Slots.MOST_ENTRIES);
        while (weight > maxWeight - slots.totalWeight()) {
            evict(Departure.WEIGHT);
        }
        if (slots.size() == most) {
            evict(Departure.CAPACITY);
        } else if (slots.isFull()) {
            slots = slots.refitted(most);
        }
        if (observer != null) {
            observer.stored(hash, weight);
        }
        return slots.add(key, hash, value, weight, digest);
    }

    /** Removes an expired entry if there is one, and otherwise the oldest. */
    private void evict(Departure cause) {
        int oldest = slots.order.oldest();
        int expired = slots.expiry == null ? 0 : slots.expiry.firstExpired(now, oldest);
        remove(expired == 0 ? oldest : expired, expired == 0 ? cause : Departure.EXPIRED);
    }

    /** Removes a key, given its present slot or 0. An absent key's cause is noted too: it may have beaten a load. */
    void remove(int present, Object key, int hash, Departure cause) {
        if (present == 0) {
            noteGone(key, hash, 0, -1, cause);
        } else {
            remove(present, cause);
        }
    }

    void remove(int slot, Departure cause) {
        remove(slot, cause, true);
    }

    private void remove(int slot, Departure cause, boolean valueLeaves) {
        noteGone(slots.table.key(slot), slots.hash(slot), slot, slots.weight(slot), cause);
        drop(slot, cause, valueLeaves);
    }

    private void drop(int slot, Departure cause, boolean valueLeaves) {
        if (valueLeaves) {
            removals.valueLeft(slots.table.key(slot), slots.table.value(slot), cause);
        }
        if (cause.isEviction()) {
            evictions++;
        }
        slots.remove(slot);
        changed = true;
    }

    private void noteGone(Object key, int hash, int slot, long weight, Departure cause) {
        if (observer != null) {
            int tick = time.tick();
            observer.removed(hash, weight, cause, tick, slot == 0 ? -1 : slot);
            removals.keyLeft(key, cause, tick);
        }
    }

    void clear(Departure cause, boolean indexDigests) {
        Slots empty = new Slots(settings, indexDigests);
        if (observer != null) {
            observer.cleared(cause, slots, time.tick());
        }
        removals.allLeft(slots, cause, time.tick());
        slots = empty;
        changed = true;
    }

    /** Moves the capacity towards the target, evicting at most so many entries. Returns whether it got there. */
    boolean resize(int target, int most) {
        for (int evicted = 0; evicted < most && slots.size() > target; evicted++) {
            evict(Departure.CAPACITY);
        }
        capacity = Math.max(target, slots.size());
        return reached(capacity == target);
    }

    /** Like {@link #resize}, for the weight bound. */
    boolean resizeWeight(long target, int most) {
        for (int evicted = 0; evicted < most && slots.totalWeight() > target; evicted++) {
            evict(Departure.WEIGHT);
        }
        maxWeight = Math.max(target, slots.totalWeight());
        return reached(maxWeight == target);
    }

    private boolean reached(boolean target) {
        if (target && observer != null) {
            hitsUntilSample = 1;
            observer.bounded(capacity, maxWeight);
        }
        return target;
    }

    /** Ends a turn under the lock, and returns whether it changed anything that readers look at. */
    boolean endTurn() {
        boolean result = changed;
        changed = false;
        return result;
    }

    /** Gives memory back once most entries have gone. Slot numbers change. */
    void shrinkIfSparse() {
        if (changed && slots.isSparse()) {
            slots = slots.refitted(capacity);
        }
    }

    void observe(Observer observer) {
        this.observer = observer;
        hitsUntilSample = 1;
        observer.bounded(capacity, maxWeight);
    }

    int capacity() {
        return capacity;
    }

    long maxWeight() {
        return maxWeight;
    }

    LruStats totals() {
        return new LruStats(hits, misses, puts, evictions, refusals, staleServed);
    }

    LruStats stats() {
        return new LruStats(
                hits - atReset.hits(),
                misses - atReset.misses(),
                puts - atReset.puts(),
                evictions - atReset.evictions(),
                refusals - atReset.refusals(),
                staleServed - atReset.staleServed());
    }

    void resetStats() {
        atReset = totals();
        if (observer != null) {
            hitsUntilSample = 1;
            observer.reset();
        }
    }
}
