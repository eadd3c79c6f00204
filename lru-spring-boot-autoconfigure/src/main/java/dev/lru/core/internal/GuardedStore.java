package dev.lru.core.internal;

import static dev.lru.core.internal.Loads.ABSENT;

import dev.lru.core.LruStats;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the single-threaded {@link Store} safe and linearizable for many threads.
 *
 * <h2>Why the order is exact</h2>
 *
 * <p>Every operation takes effect at one compare-and-set on the {@link Gate}'s word, so all operations on a cache
 * stand in one order, and that order agrees with real time.
 *
 * <p>A <b>read</b> notes the word's version, looks its key up with no lock, and then claims the next cell of the read
 * buffer. The claim succeeds only if the version is the same and the word is unlocked, so what the read found was true
 * at that instant. It writes its slot into the cell and returns. No read is dropped: one that finds the buffer full,
 * or the version changed, takes the lock and looks again.
 *
 * <p><b>Everything else</b> takes the lock, which stops further claims, and first replays the buffer in order. So each
 * eviction is chosen from an order that includes every earlier hit and no later one. The buffer is short, so no call
 * pays for a long backlog.
 *
 * <p>The lock guards the store, the running loads and the write log. Loaders, weighers, predicates and listeners run
 * outside it. A key's {@code equals} runs under it only to compare with a running load, or when the entries changed
 * between the unlocked lookup and the lock; either comes before any change, so a throw leaves the cache whole.
 */
abstract class GuardedStore<K> {

    /** As many entries as bulk work removes in one turn under the lock. */
    static final int BATCH = 256;

    final Store store;
    private final Gate gate;
    private final Timekeeper time;
    private final boolean timed;
    private final Removals<?, ?> removals;
    private @Nullable Tap tap;

    /** The store's table as of the last unlock. Each pointer that a hit need not follow saves it a few percent. */
    private Table table;

    GuardedStore(Settings<K, ?> settings) {
        Lifetimes<K, ?> lifetimes = settings.lifetimes();
        timed = lifetimes != null;
        time = new Timekeeper(settings.clock());
        gate = new Gate(lifetimes != null && lifetimes.afterAccessNanos() != Lifetimes.NEVER);
        removals = removalsOf(settings);
        store = new Store(settings, time, removals);
        table = store.slots.table;
        if (timed) {
            Housekeeper.serve(this, true);
        }
    }

    private static <K, V> Removals<K, V> removalsOf(Settings<K, V> settings) {
        return new Removals<>(settings.listeners());
    }

    /**
     * The value or {@link Loads#ABSENT}. Before a load, a miss is not counted, and an entry that is due for its refresh
     * is left to {@link Loads#begin}.
     */
    final @Nullable Object read(K key, boolean beforeLoad) {
        int hash = Hashes.of(key);
        long seen = gate.state();
        Table searched = table;
        int slot = findUnlocked(searched, key, hash, seen);
        if (slot == 0) {
            return beforeLoad || gate.append(seen, Store.missOf(hash), 0) ? ABSENT : readLocked(key, hash, false);
        }
        Object value = claim(searched, slot, seen, beforeLoad);
        return value != ABSENT ? value : readLocked(key, hash, beforeLoad);
    }

    /**
     * A hit on the key that has these parts and this {@code hashCode}. It takes no lock, so {@link Loads#ABSENT} only
     * means that the caller must build the key and look again. Nothing has been counted then.
     */
    public @Nullable Object tryHit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher) {
        long seen = gate.state();
        Table searched = table;
        int slot = searched.find(parts, Hashes.ofCode(hashCode), matcher);
        return slot == 0 ? ABSENT : claim(searched, slot, seen, true);
    }

    /** Makes a slot that was found without the lock a hit. Returns its value, or {@link Loads#ABSENT} if it cannot. */
    private @Nullable Object claim(Table searched, int slot, long seen, boolean beforeLoad) {
        Object value = searched.value(slot);
        long now = 0;
        if (timed) {
            Slots slots = store.slots;
            Expiry expiry = slots.expiry;
            if (expiry == null || slots.table != searched) {
                return ABSENT;
            }
            now = time.nanos();
            // A hit that is still buffered may have extended its life, so only the lock can confirm an expiry.
            if (expiry.isExpired(slot, now) || (beforeLoad && expiry.needsRefresh(slot, now))) {
                return ABSENT;
            }
        }
        return gate.append(seen, slot, now) ? value : ABSENT;
    }

    private int findUnlocked(Table searched, K key, int hash, long seen) {
        try {
            return searched.find(key, hash);
        } catch (RuntimeException failure) {
            // During a change, equals may have been shown a key that it would otherwise never meet.
            if (gate.isUnchangedSince(seen)) {
                throw failure;
            }
            return 0;
        }
    }

    private @Nullable Object readLocked(K key, int hash, boolean beforeLoad) {
        int slot = lockAndFind(key, hash);
        try {
            if (store.isLive(slot) && !(beforeLoad && store.needsRefresh(slot))) {
                return countHit(key, slot);
            }
            if (!beforeLoad) {
                countMiss(key, hash, slot);
            }
            return ABSENT;
        } finally {
            unlock();
        }
    }

    final @Nullable Object countHit(K key, int slot) {
        store.hit(slot);
        tap(Tap.Kind.GET, key, store.slots.weight(slot));
        return store.slots.table.value(slot);
    }

    final void countMiss(K key, int hash, int slot) {
        if (slot == 0) {
            store.miss(hash);
        } else {
            store.missStale();
        }
        tap(Tap.Kind.GET, key, -1);
    }

    /** Runs the action under the lock, once every buffered read is replayed and every dead entry dropped. */
    public <T> T whileLocked(Supplier<T> action) {
        long now = now();
        for (; ; Backoff.giveWay()) {
            lock();
            try {
                store.advanceTo(now);
                if (store.dropDead(BATCH)) {
                    return action.get();
                }
            } finally {
                unlock();
            }
        }
    }

    final void change(Runnable action) {
        boolean unused = whileLocked(() -> {
            action.run();
            return true;
        });
    }

    /** Takes the lock and returns the key's slot, or 0. The search comes first, to keep the turn short. */
    final int lockAndFind(K key, int hash) {
        long now = now();
        long seen = gate.state();
        int slot = findUnlocked(table, key, hash, seen);
        long locked = lock();
        try {
            if (!Gate.sameVersion(seen, locked)) {
                slot = store.slots.table.find(key, hash);
            }
            store.advanceTo(now);
            return store.dropIfDead(slot);
        } catch (Throwable failure) {
            unlock();
            throw failure;
        }
    }

    final long lock() {
        long state = gate.lock();
        if (Gate.buffered(state) != 0) {
            try {
                store.replay(gate, Gate.buffered(state));
            } catch (Throwable failure) {
                unlock();
                throw failure;
            }
        }
        return state;
    }

    final void unlock() {
        Queue<Runnable> reports = removals.take();
        try {
            store.shrinkIfSparse();
        } finally {
            if (table != store.slots.table) {
                table = store.slots.table;
            }
            gate.unlock(store.endTurn(), tap != null);
        }
        if (reports != null) {
            Removals.report(reports);
        }
    }

    public void observe(Observer observer) {
        Housekeeper.serve(this, timed);
        change(() -> {
            store.observe(observer);
            removals.observe(observer);
        });
    }

    /** Attaches a tap, or with null detaches it. */
    public void tap(@Nullable Tap tap) {
        change(() -> this.tap = tap);
    }

    final void tap(Tap.Kind kind, @Nullable Object key, long weight) {
        if (tap != null && !tap.accept(kind, key, weight)) {
            tap = null;
        }
    }

    /** The time by which entries expire, or 0 if none does. */
    public long now() {
        return timed ? time.nanos() : 0;
    }

    /** Cheap time, in tenths of a second. It runs while this cache has an observer. */
    public int tick() {
        return time.tick();
    }

    public long nanosSince(int tick) {
        return time.nanosSince(tick);
    }

    void releaseExpired() {
        change(() -> {});
    }

    public void close() {
        Housekeeper.dismiss(this);
    }

    /** The counts since the cache was built, whatever was reset since. */
    public LruStats totals() {
        return whileLocked(store::totals);
    }

    /** Call it only under the lock. */
    public LruStats lockedTotals() {
        return store.totals();
    }

    /** Call it only under the lock. */
    public LruStats lockedStats() {
        return store.stats();
    }

    /** The entries as they are now. Call it only under the lock. */
    public Recency lockedRecency() {
        return store.slots;
    }
}
