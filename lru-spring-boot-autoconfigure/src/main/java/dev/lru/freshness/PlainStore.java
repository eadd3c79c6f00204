package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.ManyKeys;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Body;
import dev.lru.core.load.Driver;
import dev.lru.core.load.Work;
import dev.lru.freshness.guard.GuardedCache;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rule 13: a cache that no annotation names is a bounded map and nothing more. Each call acts at once. Its evicts reach
 * other instances, and its puts do not.
 */
final class PlainStore implements DirectCalls {

    private final CacheView view;
    private final Freshness freshness;
    private final GuardedCache cache;
    private final Entries entries;

    PlainStore(CacheView view, Freshness freshness, GuardedCache cache) {
        this.view = view;
        this.freshness = freshness;
        this.cache = cache;
        entries = cache.entries;
    }

    @Override
    public @Nullable Object get(Object key) {
        return view.copyOut(entries.get(key));
    }

    @Override
    public @Nullable Object load(Object key, Body loader, boolean future) throws Throwable {
        Object value = view.copyOut(entries.hit(key));
        if (value != ABSENT) {
            return future ? CompletableFuture.completedFuture(value) : value;
        }
        Driver driver = new Driver(future);
        return driver.drive(loadOf(key, Purpose.LOAD, driver), observed(loader));
    }

    @Override
    public @Nullable Object loadAll(Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable {
        Driver driver = new Driver(false);
        ManyKeys work = new ManyKeys(
                keys, key -> view.copyOut(entries.hitAmongMany(key)), key -> loadOf(key, Purpose.BULK_LOAD, driver));
        return driver.drive(work, observed(work.asking(loader)));
    }

    private Work loadOf(Object key, Purpose purpose, Driver driver) {
        Load load = entries.load(entries.key(key), purpose, driver, Guard.NONE);
        return view.copier == null ? load : new CopyingLoad(load, view);
    }

    private Body observed(Body loader) {
        return () -> freshness.loadObserver.observe(cache.name, loader);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        write(Write.Kind.PUT, key, value);
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        return view.copyOut(write(Write.Kind.PUT_IF_ABSENT, key, value));
    }

    private @Nullable Object write(Write.Kind kind, Object key, @Nullable Object value) {
        return entries.write(entries.prepare(kind, entries.key(key), view.copyInOrThrow(value), null, Guard.NONE));
    }

    @Override
    public boolean evict(@Nullable Object key) {
        return (key == null
                        ? entries.invalidate(Invalidation.ALL, RemovalReason.CLEARED, cache)
                        : entries.invalidate(new Invalidation.OfKey(entries.key(key)), RemovalReason.EXPLICIT, cache))
                > 0;
    }

    @Override
    public void evictIf(Predicate<Object> keys) {
        entries.invalidate(new Invalidation.Matching(keys), RemovalReason.EXPLICIT, cache);
    }
}
