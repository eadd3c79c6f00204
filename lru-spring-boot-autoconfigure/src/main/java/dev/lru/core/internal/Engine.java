package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.Lru;
import dev.lru.core.LruStats;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.inspect.TrafficListener;
import dev.lru.core.load.Body;
import dev.lru.core.load.Classes;
import dev.lru.core.load.Driver;
import dev.lru.core.load.Failures;
import dev.lru.core.load.Work;
import dev.lru.core.size.RetainedSize;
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
                Work.class,
                Purpose.class,
                Entry.class,
                Invalidation.class,
                Guard.class,
                Write.class,
                RemovalReason.class,
                TrafficListener.class,
                StoreLock.class,
                Backoff.class,
                Load.class,
                LoadOwner.class,
                Waiters.class,
                Notifications.class,
                Events.class,
                Expiry.class,
                Failures.class,
                Housekeeper.class);
    }

    final Entries entries;
    final Inspector inspector;
    final Store store;
    private final StoreLock lock;

    @SuppressWarnings("unchecked") // The parts hold only this cache's own keys and values.
    Engine(Settings<K, V> settings) {
        Timekeeper time = new Timekeeper(settings.clock());
        store = new Store(settings, time);
        lock = new StoreLock(store, time, settings.lifetimes().countsIdleTime());
        inspector = new Inspector(settings, store, lock, time);
        entries = new Entries((Settings<Object, Object>) settings, store, lock, time, inspector);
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
        return valueOf(value != ABSENT ? value : load(new Driver(false), key, loader));
    }

    @Override
    @SuppressWarnings("unchecked")
    public CompletableFuture<V> getAsync(K key, Function<? super K, ? extends CompletableFuture<V>> loader) {
        Object value = entries.hit(key);
        return (CompletableFuture<V>) requireNonNull(
                value != ABSENT ? CompletableFuture.completedFuture(value) : load(new Driver(true), key, loader));
    }

    private @Nullable Object load(Driver driver, K key, Function<? super K, ?> loader) {
        return drive(
                driver, entries.load(entries.key(key), Purpose.LOAD, driver, entries.guard()), () -> loader.apply(key));
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map<K, V> getAll(
            Iterable<? extends K> keys, Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader) {
        Driver driver = new Driver(false);
        ManyKeys work = new ManyKeys(
                keys,
                entries::hitAmongMany,
                key -> entries.load(entries.key(key), Purpose.BULK_LOAD, driver, entries.guard()));
        return (Map<K, V>) requireNonNull(drive(driver, work, work.asking(missing -> loader.apply((Set<K>) missing))));
    }

    private static @Nullable Object drive(Driver driver, Work work, Body loader) {
        try {
            return driver.drive(work, loader);
        } catch (Throwable failure) {
            throw Failures.unchecked(failure);
        }
    }

    @Override
    public void put(K key, @Nullable V value) {
        entries.write(entries.prepare(Write.Kind.PUT, entries.key(key), value, null, entries.guard()));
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
        return entries.invalidate(invalidation, reason, entries.guard());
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
