package dev.lru.core.internal;

import dev.lru.core.Lru;
import dev.lru.core.LruClock;
import dev.lru.core.LruStats;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The operations of an {@link Lru}, each as a turn under the lock of {@link GuardedStore}, and what keeps them fresh.
 *
 * <p>A load is registered in the same turn as its miss, a write unregisters its key's loads, and a fill stores only if
 * its load is still registered. So a late load is never stored. Work that learns its keys late, or stores them long
 * after it read them, opens a {@link Window} instead.
 */
public final class Engine<K, V> extends GuardedStore<K> implements Lru<K, V>, Loads<K, V> {

    private final Settings<K, V> settings;
    private final RunningLoads<K> loads = new RunningLoads<>();
    private final WriteLog log = new WriteLog();
    private volatile @Nullable Sharing sharing;

    private record Sharing(ToLongFunction<Object> digest, WriteListener listener) {}

    public Engine(Settings<K, V> settings) {
        super(settings);
        this.settings = settings;
    }

    public static <K, V> Engine<K, V> of(Lru<K, V> lru) {
        if (lru instanceof Engine<K, V> engine) {
            return engine;
        }
        throw new IllegalArgumentException(
                "Expected an Lru made by Lru.builder(), not a " + lru.getClass().getName());
    }

    public static int hash(Object key) {
        return Hashes.of(key);
    }

    // Reads

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable V get(K key) {
        Object value = read(key);
        return value == ABSENT ? null : (V) value;
    }

    /** The value or {@link #ABSENT}, counted as a hit or a miss. */
    public @Nullable Object read(K key) {
        return read(key, false);
    }

    @Override
    public @Nullable Object hit(K key) {
        return read(key, true);
    }

    /** Counts a lookup that a transaction answered from its own writes. */
    public void count(K key, boolean hit) {
        int hash = Hashes.of(key);
        lock();
        try {
            if (hit) {
                store.hitElsewhere();
            } else {
                countMiss(key, hash, 0);
            }
        } finally {
            unlock();
        }
    }

    /** Counts an oversized value that a transaction did not hold back for its commit. */
    public void countRefusal() {
        change(store::refused);
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable V peek(K key) {
        Object value = look(key);
        return value == ABSENT ? null : (V) value;
    }

    /** The value or {@link #ABSENT}, changing neither order nor counts. */
    public @Nullable Object look(K key) {
        int slot = lockAndFind(key, Hashes.of(key));
        try {
            return store.isLive(slot) ? store.slots.table.value(slot) : ABSENT;
        } finally {
            unlock();
        }
    }

    // Loads

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
        Object value = hit(key);
        try {
            return value != ABSENT ? (V) value : Loading.get(this, key, load -> loader.apply(key));
        } catch (Throwable failure) {
            throw Loading.unchecked(failure);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public CompletableFuture<V> getAsync(K key, Function<? super K, ? extends CompletableFuture<V>> loader) {
        Object value = hit(key);
        return value != ABSENT
                ? CompletableFuture.completedFuture((V) value)
                : Loading.getAsync(this, key, load -> loader.apply(key));
    }

    @Override
    public @Nullable Object begin(K key, boolean shared) {
        Load<K> load = newLoad(key);
        int slot = lockAndFind(key, load.hash);
        try {
            if (store.isLive(slot) && (!store.needsRefresh(slot) || loads.find(key, load.hash, false) != null)) {
                return countHit(key, slot);
            }
            if (shared) {
                Load<K> running = loads.find(key, load.hash, true);
                if (running != null) {
                    store.hitElsewhere();
                    return running.result();
                }
                load.shareWithAll();
            }
            return register(load, slot);
        } finally {
            unlock();
        }
    }

    /** Counts a miss and begins a load whatever the cache holds, for a transaction that has evicted the key. */
    public Load<K> beginAnyway(K key) {
        Load<K> load = newLoad(key);
        lock();
        try {
            return register(load, 0);
        } finally {
            unlock();
        }
    }

    private Load<K> newLoad(K key) {
        return new Load<>(key, Hashes.of(key), digest(key));
    }

    private Load<K> register(Load<K> load, int slot) {
        countMiss(load.key, load.hash, slot);
        loads.add(load);
        return load;
    }

    @Override
    public void fill(Load<K> load, @Nullable V value) {
        write(Intent.FILL, load.key, value, load, null);
    }

    @Override
    public boolean abandon(Load<K> load) {
        lock();
        try {
            return loads.remove(load);
        } finally {
            unlock();
        }
    }

    @Override
    public @Nullable Object standIn(Load<K> load, Throwable failure) {
        Lifetimes<K, V> lifetimes = settings.lifetimes();
        if (lifetimes == null || !lifetimes.allowsStandIns() || failure instanceof Error) {
            abandon(load);
            return ABSENT;
        }
        Object old;
        int slot = lockAndFind(load.key, load.hash);
        try {
            if (!loads.remove(load) || slot == 0) {
                return ABSENT;
            }
            store.servedStale();
            old = store.slots.table.value(slot);
        } finally {
            unlock();
        }
        System.getLogger(Lru.class.getName()).log(Level.DEBUG, "A load failed, and the old value stands in", failure);
        return old;
    }

    public int runningLoads() {
        return whileLocked(loads::size);
    }

    // Writes

    @Override
    public void put(K key, @Nullable V value) {
        put(key, value, null);
    }

    /**
     * Puts for the given window, if any. When somebody else has written the key since it opened, nobody can tell which
     * value is the later one, so the key is left absent.
     */
    public void put(K key, @Nullable V value, @Nullable Window writer) {
        write(Intent.PUT, key, value, null, writer);
    }

    /** Returns the present value, which becomes the newest, or else stores this one and returns {@link #ABSENT}. */
    public @Nullable Object putIfAbsent(K key, @Nullable V value) {
        return write(Intent.PUT_IF_ABSENT, key, value, null, null);
    }

    /** Stores a value that was loaded within the window, unless somebody else has written the key since it opened. */
    public void fill(K key, @Nullable V value, Window window) {
        write(Intent.FILL, key, value, null, window);
    }

    public boolean isContested(Load<K> load, Window window) {
        return whileLocked(() -> log.isContested(load.key, load.hash, load.digest, window));
    }

    /** A put beats loads and is announced. A fill does neither, and gives way to any write. */
    private enum Intent {
        PUT,
        PUT_IF_ABSENT,
        FILL
    }

    private @Nullable Object write(
            Intent intent, K key, @Nullable V value, @Nullable Load<K> load, @Nullable Window window) {
        int hash = load == null ? Hashes.of(key) : load.hash;
        long digest = load == null ? digest(key) : load.digest;
        long weight = settings.weigh(key, value);
        long lifetime = settings.lifetimeNanos(key, value);
        int slot = lockAndFind(key, hash);
        try {
            if (intent == Intent.PUT_IF_ABSENT) {
                if (store.isLive(slot)) {
                    return countHit(key, slot);
                }
                countMiss(key, hash, slot);
            }
            boolean beaten =
                    load != null ? !loads.remove(load) : window != null && log.isContested(key, hash, digest, window);
            if (intent != Intent.FILL) {
                beatLoads(key, hash, digest, window);
            }
            if (!beaten) {
                store.write(slot, key, hash, value, weight, lifetime, digest);
                tap(Tap.Kind.PUT, key, weight);
            } else if (intent != Intent.FILL) {
                store.putAndLost(slot, key, hash);
                tap(Tap.Kind.REMOVE, key, 0);
            }
        } finally {
            unlock();
        }
        if (intent != Intent.FILL) {
            announce(digest);
        }
        return ABSENT;
    }

    private void beatLoads(K key, int hash, long digest, @Nullable Window writer) {
        loads.beat(key, hash);
        log.written(key, hash, digest, writer);
    }

    @Override
    public boolean remove(K key) {
        return remove(key, null, true);
    }

    /** Removes for the given window, if any. A removal that may yet be rolled back is not announced. */
    public boolean remove(K key, @Nullable Window writer, boolean announce) {
        int hash = Hashes.of(key);
        long digest = digest(key);
        boolean present;
        int slot = lockAndFind(key, hash);
        try {
            present = store.isLive(slot);
            beatLoads(key, hash, digest, writer);
            store.remove(slot, key, hash, Departure.EXPLICIT);
            tap(Tap.Kind.REMOVE, key, 0);
        } finally {
            unlock();
        }
        if (announce) {
            announce(digest);
        }
        return present;
    }

    @Override
    public int removeIf(Predicate<? super K> keys) {
        return removeIf(keys, null);
    }

    public int removeIf(Predicate<? super K> keys, @Nullable Window writer) {
        List<K> matching = new Inspection<>(this).matching(keys, slots -> {
            log.allWritten(writer);
            return loads.all().stream().map(Load::key).toList();
        });
        int removed = 0;
        for (K key : matching) {
            removed += remove(key, writer, false) ? 1 : 0;
        }
        announceClear();
        return removed;
    }

    @Override
    public void clear() {
        clear(null, true);
    }

    /** Like {@link #remove(Object, Window, boolean)}, for every key. Returns whether there was any. */
    public boolean clear(@Nullable Window writer, boolean announce) {
        boolean any = clear(Departure.CLEARED, writer);
        if (announce) {
            announceClear();
        }
        return any;
    }

    private boolean clear(Departure cause, @Nullable Window writer) {
        return whileLocked(() -> {
            boolean any = store.slots.size() > 0;
            loads.beatIf(load -> true);
            log.allWritten(writer);
            store.clear(cause, sharing != null);
            tap(Tap.Kind.CLEAR, null, 0);
            return any;
        });
    }

    // Other instances

    /** From now on indexes keys by their digest, and announces writes. What is held already has none, so it goes. */
    public void share(ToLongFunction<Object> digest, WriteListener listener) {
        sharing = new Sharing(digest, listener);
        clearRemotely();
    }

    public void removeRemotely(long digest) {
        lock();
        try {
            loads.beatIf(load -> load.digest == digest);
            log.written(digest, null);
            Digests digests = store.slots.digests;
            if (digests == null) {
                return;
            }
            for (int slot = digests.find(digest); slot != 0; slot = digests.find(digest)) {
                tap(Tap.Kind.REMOVE, store.slots.table.key(slot), 0);
                store.remove(slot, Departure.REMOTE);
            }
        } finally {
            unlock();
        }
    }

    public void clearRemotely() {
        clear(Departure.REMOTE, null);
    }

    private long digest(K key) {
        Sharing shared = sharing;
        return shared == null ? 0 : shared.digest().applyAsLong(key);
    }

    private void announce(long digest) {
        Sharing shared = sharing;
        if (shared != null) {
            shared.listener().written(digest);
        }
    }

    private void announceClear() {
        Sharing shared = sharing;
        if (shared != null) {
            shared.listener().cleared();
        }
    }

    // Bounds and looks

    @Override
    public void resize(int capacity) {
        Settings.checkBound("capacity", capacity);
        inTurns(() -> store.resize(capacity, BATCH));
    }

    @Override
    public void resizeWeight(long maxWeight) {
        Settings.checkBound("maxWeight", maxWeight);
        if (settings.weigher() == null) {
            throw new IllegalStateException("This cache was built without a weight bound, so it has no weights");
        }
        inTurns(() -> store.resizeWeight(Math.min(maxWeight, Settings.NO_MAX_WEIGHT - 1), BATCH));
    }

    private void inTurns(BooleanSupplier stepIsLast) {
        while (!whileLocked(stepIsLast::getAsBoolean)) {
            Backoff.giveWay();
        }
    }

    @Override
    public int size() {
        return whileLocked(() -> store.slots.size());
    }

    @Override
    public long weight() {
        return whileLocked(() -> store.slots.totalWeight());
    }

    @Override
    public int capacity() {
        return whileLocked(store::capacity);
    }

    @Override
    public long maxWeight() {
        return whileLocked(store::maxWeight);
    }

    @Override
    public LruStats stats() {
        return whileLocked(store::stats);
    }

    @Override
    public void resetStats() {
        change(store::resetStats);
    }

    @Override
    public List<K> oldestFirst() {
        return page(0, Integer.MAX_VALUE);
    }

    /** Part of {@link #oldestFirst()}. */
    public List<K> page(int offset, int limit) {
        return new Inspection<>(this).page(offset, limit);
    }

    /** Describes a held key, or returns null. */
    public @Nullable EntryInfo inspect(K key) {
        return new Inspection<>(this).inspect(key);
    }

    public Settings<K, V> settings() {
        return settings;
    }

    public LruClock clock() {
        return settings.clock();
    }
}
