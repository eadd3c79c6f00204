package dev.lru.core.internal;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.inspect.TrafficListener;
import dev.lru.core.inspect.TrafficListener.Operation;
import dev.lru.core.order.EvictionOrder;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The contract's rules on order, weight and time, for one thread at a time. Guarded by the engine's lock. */
final class Store {

    /** As many entries and labels as bulk work removes in one turn under the lock. */
    private static final int BATCH = 256;

    final Counts counts = new Counts();
    final Events events;

    /** Also read without the lock, by readers whose findings the gate then confirms. */
    Slots slots;

    RunningLoads loads = new RunningLoads();

    /** Null unless a memory budget bounds this cache. Also read without the lock, by writers. */
    volatile @Nullable StoreAccount account;

    private final Settings<?, ?> settings;
    private final Timekeeper time;
    private int capacity;
    private long maxWeight;
    private boolean resized;

    /** Set before the entries are touched, so that it also tells whether a failure may have damaged them. */
    private boolean changed;

    private int removedInTurn;
    private @Nullable String writtenTable;

    /** The latest time that any operation has seen, so that times follow the order of effect. */
    private long now;

    private @Nullable TrafficListener listener;
    private boolean showsOperations;
    private int hitsUntilSample = Integer.MAX_VALUE;

    Store(Settings<?, ?> settings, Timekeeper time) {
        this.settings = settings;
        this.time = time;
        events = new Events(settings.listeners());
        slots = new Slots(settings, false);
        capacity = settings.capacity();
        maxWeight = settings.maxWeight();
    }

    void advanceTo(long nanos) {
        if (nanos > now) {
            now = nanos;
        }
    }

    long now() {
        return now;
    }

    // Lookups

    void hit(int slot) {
        counts.hits++;
        if (--hitsUntilSample == 0) {
            hitsUntilSample = Integer.MAX_VALUE;
            if (listener != null) {
                hitsUntilSample = listener.sampledHit(slot);
            }
        }
        slots.promote(slot, now);
    }

    /** Hits on these slots, in this order and at one time. */
    void hits(int[] run, int from, int to) {
        for (int at = from; at < to; ) {
            int unsampled = Math.min(to - at, hitsUntilSample - 1);
            counts.hits += unsampled;
            hitsUntilSample -= unsampled;
            slots.promoteAll(run, at, at + unsampled, now);
            at += unsampled;
            if (at < to) {
                hit(run[at++]);
            }
        }
    }

    void miss(int hash) {
        counts.misses++;
        if (listener != null) {
            listener.missed(hash);
        }
    }

    void hit(int slot, Key key) {
        hit(slot);
        show(Operation.GET, key.object, slots.declared(slots.weight(slot)), EvictionOrder.UNTIMED);
    }

    /** The slot is 0, or holds an entry that is expired or due for its refresh. */
    void miss(int slot, Key key) {
        if (slot == 0) {
            miss(key.hash);
        } else {
            counts.misses++;
            if (listener != null) {
                listener.missedStale();
            }
        }
        show(Operation.GET, key.object, -1, EvictionOrder.UNTIMED);
    }

    /** Whether the slot, which may be 0, has an entry that may be served. */
    boolean isLive(int slot) {
        return slot != 0 && (slots.expiry == null || !slots.expiry.isExpired(slot, now));
    }

    /** Whether the slot only says that its key has no row, to a lookup that may not know that. */
    boolean hidesRowless(int slot, Purpose purpose) {
        return purpose != Purpose.BULK_LOAD && slots.table.held(slot) == Table.NO_ROW;
    }

    boolean needsRefresh(int slot) {
        return slots.expiry != null && slots.expiry.needsRefresh(slot, now);
    }

    // Writes

    /** Writes a key, given its present slot or 0. */
    void write(int present, Write write) {
        Key key = write.key();
        show(Operation.PUT, key.object, slots.declared(write.weight()), write.loadNanos());
        if (write.weight() > heaviest()) {
            counts.refusals++;
            noteGone(key.object, key.hash, present, write.weight(), RemovalReason.OVERSIZED);
            if (present != 0) {
                drop(present, RemovalReason.OVERSIZED, true);
            }
        } else if (capacity == 0) {
            noteGone(key.object, key.hash, 0, -1, RemovalReason.NOT_STORED);
        } else if (write.deadline(now) <= now - settings.lifetimes().graceNanos()) {
            // Storing what has already expired would cost a live entry its place.
            remove(present, key, RemovalReason.EXPIRED);
        } else {
            int tick = time.tick();
            changed = true;
            counts.puts++;
            if (isLive(present)) {
                replace(present, write, tick);
                return;
            }
            if (present != 0) {
                remove(present, RemovalReason.EXPIRED, slots.table.value(present) != write.value());
            }
            add(write, tick);
        }
    }

    private void replace(int slot, Write write, int tick) {
        // As the newest, this entry is the last to be chosen while room is made.
        slots.promote(slot, now);
        while (write.weight() - slots.weight(slot) > maxWeight - slots.totalWeight()) {
            evict(RemovalReason.WEIGHT);
        }
        Object old = slots.table.value(slot);
        if (old != write.value()) {
            events.valueLeft(slots.table.key(slot), old, RemovalReason.REPLACED);
        }
        slots.replace(slot, write, now, tick);
    }

    private void add(Write write, int tick) {
        while (write.weight() > maxWeight - slots.totalWeight()) {
            evict(RemovalReason.WEIGHT);
        }
        if (slots.size() == Math.min(capacity, Slots.MOST_ENTRIES)) {
            evict(RemovalReason.CAPACITY);
        }
        if (listener != null) {
            listener.stored(write.key().hash, write.weight());
        }
        slots.add(write, now, tick);
    }

    // Removals

    /** Removes an expired entry if there is one, and otherwise the order's victim. */
    private void evict(RemovalReason reason) {
        int expired = slots.expiry == null ? 0 : slots.expiry.firstExpired(now, slots.recency.oldest());
        remove(expired == 0 ? slots.order.victim() : expired, expired == 0 ? reason : RemovalReason.EXPIRED, true);
    }

    /** Removes a key on request, given its present slot or 0. Returns whether it was live. */
    boolean invalidate(int present, Key key, RemovalReason reason) {
        boolean live = isLive(present);
        show(Operation.REMOVE, key.object, 0, EvictionOrder.UNTIMED);
        remove(present, key, reason);
        return live;
    }

    /** Removes the slots that the function finds until it finds none, or the turn has been long. Counts live ones. */
    int invalidateAll(ToIntFunction<Slots> next, RemovalReason reason, @Nullable String table) {
        writtenTable = table;
        int live = 0;
        for (int slot = next.applyAsInt(slots); slot != 0 && hasTimeLeft(); slot = next.applyAsInt(slots)) {
            live += isLive(slot) ? 1 : 0;
            show(Operation.REMOVE, slots.table.key(slot), 0, EvictionOrder.UNTIMED);
            remove(slot, reason, true);
        }
        return live;
    }

    /** Whether bulk work may go on in this turn. */
    boolean hasTimeLeft() {
        return removedInTurn < BATCH;
    }

    /** An absent key's reason is noted too: its load may have been voided. */
    private void remove(int present, Key key, RemovalReason reason) {
        if (present == 0) {
            noteGone(key.object, key.hash, 0, -1, reason);
        } else {
            remove(present, reason, true);
        }
    }

    private void remove(int slot, RemovalReason reason, boolean valueLeaves) {
        noteGone(slots.table.key(slot), slots.table.hash(slot), slot, slots.weight(slot), reason);
        drop(slot, reason, valueLeaves);
    }

    private void drop(int slot, RemovalReason reason, boolean valueLeaves) {
        changed = true;
        if (valueLeaves) {
            events.valueLeft(slots.table.key(slot), slots.table.value(slot), reason);
        }
        if (reason.isEviction()) {
            counts.evictions++;
        }
        removedInTurn += 1 + slots.labels(slot).length;
        slots.remove(slot, reason.isForRoom());
    }

    private void noteGone(Object key, int hash, int slot, long weight, RemovalReason reason) {
        if (listener != null) {
            listener.removed(hash, weight, reason, slot == 0 ? -1 : slot);
            events.keyLeft(key, reason, reason == RemovalReason.TABLE ? writtenTable : null, time);
        }
    }

    /** Drops the entry if it is too old even to stand in. Returns its slot if it stays, and otherwise 0. */
    int dropIfDead(int slot) {
        Expiry expiry = slots.expiry;
        if (slot == 0 || expiry == null || !expiry.isExpired(slot, now - expiry.graceNanos())) {
            return slot;
        }
        remove(slot, RemovalReason.EXPIRED, true);
        return 0;
    }

    /** Drops dead entries for one turn, and returns whether none is left. */
    boolean dropDead() {
        Expiry expiry = slots.expiry;
        while (expiry != null) {
            int slot = expiry.firstExpired(now - expiry.graceNanos(), slots.recency.oldest());
            if (slot == 0) {
                break;
            }
            if (!hasTimeLeft()) {
                return false;
            }
            remove(slot, RemovalReason.EXPIRED, true);
        }
        return true;
    }

    /** Returns how many entries there were. */
    int clear(RemovalReason reason) {
        Slots old = slots;
        Slots empty = new Slots(settings, account != null);
        show(Operation.CLEAR, null, 0, EvictionOrder.UNTIMED);
        if (listener != null) {
            listener.cleared();
        }
        events.allLeft(old, reason, time.tick());
        changed = true;
        slots = empty;
        return old.size();
    }

    /** Starts empty again, after a failure that may have left any structure half changed. */
    void discard() {
        changed = true;
        slots = new Slots(settings, account != null);
        loads = new RunningLoads();
        hitsUntilSample = 1;
        if (listener != null) {
            listener.damaged();
        }
    }

    // Bounds

    /** Moves the capacity towards the target for one turn. Returns whether it got there. */
    boolean resize(int target) {
        resized = true;
        if (account != null) {
            changed = true;
            account = null;
            slots.stopCountingBytes();
        }
        while (slots.size() > target && hasTimeLeft()) {
            evict(RemovalReason.CAPACITY);
        }
        capacity = Math.max(target, slots.size());
        return reached(capacity == target);
    }

    /** Like {@link #resize}, for the weight bound. */
    boolean resizeWeight(long target) {
        while (slots.totalWeight() > target && hasTimeLeft()) {
            evict(RemovalReason.WEIGHT);
        }
        maxWeight = Math.max(target, slots.totalWeight());
        return reached(maxWeight == target);
    }

    /** Puts a cache that has no bound of its own under a memory budget. */
    void open(StoreAccount opened, int newCapacity) {
        if (!settings.hasOwnBound() && !resized && account == null) {
            changed = true;
            account = opened;
            capacity = newCapacity;
            slots.countBytes(slot -> opened.weigh(slots.table.key(slot), slots.table.value(slot), 0));
            reached(true);
        }
    }

    /** Evicts so many bytes, or what this turn allows, and leaves {@code spared} entries. Returns the bytes freed. */
    long evictForMemory(long bytes, int spared) {
        long before = slots.totalWeight();
        while (before - slots.totalWeight() < bytes && slots.size() > spared && hasTimeLeft()) {
            evict(RemovalReason.MEMORY);
        }
        return before - slots.totalWeight();
    }

    private boolean reached(boolean target) {
        if (target && listener != null) {
            hitsUntilSample = 1;
            listener.bounded(capacity, maxWeight);
        }
        return target;
    }

    int capacity() {
        return capacity;
    }

    long maxWeight() {
        return maxWeight;
    }

    /** The most that one value may weigh. */
    long heaviest() {
        StoreAccount open = account;
        return open == null ? maxWeight : open.heaviest();
    }

    // Turns and listeners

    boolean hasChanged() {
        return changed;
    }

    /** Ends a turn under the lock, and returns whether it changed anything that readers look at. */
    boolean endTurn() {
        if (!changed) {
            return false;
        }
        slots.compact();
        removedInTurn = 0;
        changed = false;
        return true;
    }

    void listen(TrafficListener listener) {
        this.listener = listener;
        events.tellKeysTo(listener);
        reached(true);
    }

    void showOperations() {
        showsOperations = true;
    }

    boolean showsOperations() {
        return showsOperations;
    }

    private void show(Operation operation, @Nullable Object key, long weight, long loadNanos) {
        if (showsOperations && listener != null) {
            showsOperations = listener.operation(operation, key, weight, loadNanos);
        }
    }

    void resetStats() {
        counts.reset();
        if (listener != null) {
            hitsUntilSample = 1;
            listener.reset();
        }
    }
}
