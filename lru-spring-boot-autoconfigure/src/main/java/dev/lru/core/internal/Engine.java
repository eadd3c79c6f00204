package dev.lru.core.internal;

import static dev.lru.core.internal.Entries.ABSENT;

import dev.lru.core.Lru;
import dev.lru.core.LruStats;
import dev.lru.core.internal.size.RetainedSize;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts the parts of one cache together, and is their {@link Lru}. */
final class Engine<K, V> implements Lru<K, V> {

    static {
        Classes.initialize(
                Hashes.class,
                Entries.class,
                Entry.class,
                Invalidation.class,
                Writer.class,
                Write.class,
                RemovalReason.class,
                TrafficListener.class,
                StoreLock.class,
                Backoff.class,
                Load.class,
                Waiters.class,
                Notifications.class,
                Events.class,
                Expiry.class,
                Failures.class,
                LostWrites.class,
                Housekeeper.class);
    }

    final LockedEntries entries;
    final Inspector inspector;
    final Store store;
    private final StoreLock lock;

    @SuppressWarnings("unchecked") // The parts hold only this cache's own keys and values.
    Engine(Settings<K, V> settings) {
        Timekeeper time = new Timekeeper(settings.clock());
        store = new Store(settings, time);
        lock = new StoreLock(store, time, settings.lifetimes().countsIdleTime());
        inspector = new Inspector(settings, store, lock, time);
        entries = new LockedEntries((Settings<Object, Object>) settings, store, lock, time, inspector);
        if (settings.weigher() != null) {
            RetainedSize.prepare();
        }
        if (settings.lifetimes().usesTime()) {
            inspector.releaseExpiredInBackground();
        }
    }

    static Engine<?, ?> of(Lru<?, ?> lru) {
        if (lru instanceof Engine<?, ?> engine) {
            return engine;
        }
        throw new IllegalArgumentException(
                "Expected an Lru made by Lru.builder(), not a " + lru.getClass().getName());
    }

    @Override
    public @Nullable V get(K key) {
        return valueOf(entries.get(key));
    }

    @Override
    public @Nullable V peek(K key) {
        return valueOf(entries.peek(entries.key(key)));
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
        Object value = entries.hit(key);
        try {
            return valueOf(value != ABSENT ? value : loader(key, loader).get());
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public CompletableFuture<V> getAsync(K key, Function<? super K, ? extends CompletableFuture<V>> loader) {
        Object value = entries.hit(key);
        try {
            return (CompletableFuture<V>)
                    (value != ABSENT
                            ? CompletableFuture.completedFuture(value)
                            : loader(key, loader).getAsync());
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    private Loader loader(K key, Function<? super K, ?> function) {
        return new Loader(entries.load(entries.key(key), new Load.Owner())) {
            @Override
            protected @Nullable Object compute() {
                return function.apply(key);
            }

            @Override
            protected void store(@Nullable Object value) {
                write(Write.Kind.FILL, load.key, value, load);
            }
        };
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map<K, V> getAll(
            Iterable<? extends K> keys, Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader) {
        BulkLoader bulk = new BulkLoader() {
            private final Load.Owner owner = new Load.Owner();

            @Override
            protected @Nullable Object hit(Object key) {
                return entries.hit(key);
            }

            @Override
            protected Load load(Object key) {
                return entries.load(entries.key(key), owner);
            }

            @Override
            protected Map<?, ?> compute(Set<Object> missing) {
                return loader.apply((Set<K>) missing);
            }

            @Override
            protected void store(Load load, @Nullable Object value) {
                write(Write.Kind.FILL, load.key, value, load);
            }
        };
        try {
            return (Map<K, V>) bulk.getAll(keys);
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    @Override
    public void put(K key, @Nullable V value) {
        write(Write.Kind.PUT, entries.key(key), value, null);
    }

    private void write(Write.Kind kind, Key key, @Nullable Object value, @Nullable Load load) {
        entries.write(entries.prepare(kind, key, value, load, entries.nativeWriter(false)));
    }

    @Override
    public boolean remove(K key) {
        return invalidate(new Invalidation.OfKey(entries.key(key)), RemovalReason.EXPLICIT) > 0;
    }

    @Override
    @SuppressWarnings("unchecked")
    public int removeIf(Predicate<? super K> keys) {
        return invalidate(new Invalidation.Matching((Predicate<Object>) keys), RemovalReason.EXPLICIT);
    }

    @Override
    public void clear() {
        invalidate(Invalidation.ALL, RemovalReason.CLEARED);
    }

    private int invalidate(Invalidation invalidation, RemovalReason reason) {
        return entries.invalidate(invalidation, reason, entries.nativeWriter(true));
    }

    @Override
    public void resize(int capacity) {
        Settings.checkBound("capacity", capacity);
        lock.inTurns(() -> store.dropDead() && store.resize(capacity));
    }

    @Override
    public void resizeWeight(long maxWeight) {
        Settings.checkBound("maxWeight", maxWeight);
        if (entries.settings().weigher() == null) {
            throw new IllegalStateException("This cache was built without a weight bound, so it has no weights");
        }
        lock.inTurns(() -> store.dropDead() && store.resizeWeight(Math.min(maxWeight, Settings.NO_MAX_WEIGHT - 1)));
    }

    @Override
    public int size() {
        return inspector.read(CacheState::size);
    }

    @Override
    public long weight() {
        return entries.settings().weigher() == null ? size() : inspector.read(CacheState::totalWeight);
    }

    @Override
    public int capacity() {
        return inspector.read(CacheState::capacity);
    }

    @Override
    public long maxWeight() {
        return inspector.read(CacheState::maxWeight);
    }

    @Override
    public LruStats stats() {
        return inspector.read(CacheState::stats);
    }

    @Override
    public void resetStats() {
        lock.whenTidy(() -> {
            store.resetStats();
            return null;
        });
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<K> oldestFirst() {
        return (List<K>) inspector.page(0, Integer.MAX_VALUE);
    }

    @Override
    public void close() {
        inspector.close();
    }

    @SuppressWarnings("unchecked")
    private @Nullable V valueOf(@Nullable Object found) {
        return found == ABSENT ? null : (V) found;
    }
}
