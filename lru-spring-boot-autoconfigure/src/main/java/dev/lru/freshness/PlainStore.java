package dev.lru.freshness;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.ManyKeys;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Body;
import dev.lru.core.load.Driver;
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

    private final Freshness freshness;
    private final GuardedCache cache;
    private final Entries entries;

    PlainStore(Freshness freshness, GuardedCache cache) {
        this.freshness = freshness;
        this.cache = cache;
        entries = cache.entries;
    }

    @Override
    public @Nullable Object get(Object key) {
        return entries.get(key);
    }

    @Override
    public @Nullable Object load(Object key, Body loader, boolean future) throws Throwable {
        Object value = entries.hit(key);
        if (value != ABSENT) {
            return future ? CompletableFuture.completedFuture(value) : value;
        }
        Driver driver = new Driver(future);
        return driver.drive(entries.load(entries.key(key), Purpose.LOAD, driver, Guard.NONE), observed(loader));
    }

    @Override
    public @Nullable Object loadAll(Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable {
        Driver driver = new Driver(false);
        ManyKeys work = new ManyKeys(
                keys,
                entries::hitAmongMany,
                key -> entries.load(entries.key(key), Purpose.BULK_LOAD, driver, Guard.NONE));
        return driver.drive(work, observed(work.asking(loader)));
    }

    private Body observed(Body loader) {
        return () -> freshness.loadObserver.observe(cache.name, loader);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        entries.write(entries.prepare(Write.Kind.PUT, entries.key(key), value, null, Guard.NONE));
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        return entries.write(entries.prepare(Write.Kind.PUT_IF_ABSENT, entries.key(key), value, null, Guard.NONE));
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
