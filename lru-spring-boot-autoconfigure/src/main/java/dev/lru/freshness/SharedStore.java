package dev.lru.freshness;

import static dev.lru.core.load.Futures.join;
import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Purpose;
import dev.lru.core.internal.Write;
import dev.lru.core.load.Body;
import dev.lru.core.load.Driver;
import dev.lru.core.load.Futures;
import dev.lru.freshness.SharedEntries.Grant;
import dev.lru.freshness.SharedEntries.Lease;
import dev.lru.freshness.SharedEntries.Pipeline;
import dev.lru.freshness.guard.GuardedCache;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rule 13 with {@code shared}: the entries are in Redis alone. The heap only lets its callers share a running load. */
final class SharedStore implements DirectCalls {

    /** Gives a loaded value to the callers that wait for it, and stores nothing. */
    private static final Guard NOT_STORED = new Guard() {
        @Override
        public Verdict judge(Write write) {
            return Verdict.LATE;
        }
    };

    private final CacheView view;
    private final Freshness freshness;
    private final GuardedCache cache;
    private final Entries entries;
    private final PlainStore local;
    private final SharedEntries remote;

    SharedStore(CacheView view, PlainStore local, SharedEntries remote) {
        this.view = view;
        freshness = view.freshness;
        cache = view.guarded;
        this.local = local;
        this.remote = remote;
        entries = cache.entries;
    }

    @Override
    public @Nullable Object get(Object key) {
        return counted(key, join(remote.get(key)).value());
    }

    @Override
    public CompletableFuture<@Nullable Object> retrieve(Object key) {
        return later(remote.get(key)).thenApply(stored -> counted(key, stored.value()));
    }

    private @Nullable Object counted(Object key, @Nullable Object value) {
        entries.count(entries.key(key), value != ABSENT);
        return value;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The result is an Object, even if it is a future.
    public @Nullable Object load(Object key, Body loader, boolean future) throws Throwable {
        Body observed = () -> freshness.loadObserver.observe(cache.name, loader);
        if (future) {
            // A cancel stops at the copy, or else nobody would free the lease.
            return later(remote.getOrLease(key, true))
                    .thenCompose(grant -> loadLater(key, grant, observed))
                    .copy();
        }
        Object value = join(remote.get(key)).value();
        if (value != ABSENT) {
            return counted(key, value);
        }
        Driver driver = new Driver(false);
        Load load = entries.load(entries.key(key), Purpose.LOAD, driver, NOT_STORED);
        return driver.drive(new CopyingLoad(load, view), () -> {
            Grant grant = join(remote.getOrLease(key, true));
            Lease lease = grant.lease();
            if (lease == null) {
                return grant.value() != ABSENT ? grant.value() : observed.run();
            }
            try {
                Object loaded = observed.run();
                join(lease.fill(loaded, lifetimeOf(key, loaded)));
                return loaded;
            } finally {
                lease.release();
            }
        });
    }

    private CompletableFuture<@Nullable Object> loadLater(Object key, Grant grant, Body loader) {
        Lease lease = grant.lease();
        Object found = counted(key, grant.value());
        if (found != ABSENT) {
            return CompletableFuture.completedFuture(found);
        }
        CompletableFuture<@Nullable Object> loaded = new CompletableFuture<>();
        Futures.relay(loader, loaded);
        if (lease == null) {
            return loaded;
        }
        CompletableFuture<@Nullable Object> stored = loaded.thenCompose(
                value -> later(lease.fill(value, lifetimeOf(key, value))).thenApply(unused -> value));
        Futures.whenDone(stored, lease::release);
        return stored;
    }

    /** A key that another caller is loading is loaded again and not stored, so bulk calls never wait for each other. */
    @Override
    public @Nullable Object loadAll(Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable {
        Map<Object, CompletableFuture<Grant>> grants = new LinkedHashMap<>();
        try {
            Pipeline calls = new Pipeline();
            for (Object key : keys) {
                calls.add(grants.computeIfAbsent(key, same -> remote.getOrLease(key, false)));
            }
            Map<Object, @Nullable Object> values = new LinkedHashMap<>();
            grants.forEach(
                    (key, grant) -> values.put(key, counted(key, join(grant).value())));
            Set<Object> missing = new LinkedHashSet<>(values.keySet());
            missing.removeIf(key -> values.get(key) != ABSENT);
            if (!missing.isEmpty()) {
                Map<?, ?> loaded = (Map<?, ?>) requireNonNull(
                        freshness.loadObserver.observe(cache.name, () -> loader.apply(new LinkedHashSet<>(missing))),
                        "The loader returned null instead of a map");
                for (Object key : missing) {
                    Object value = loaded.get(key);
                    values.put(key, value);
                    Lease lease = requireNonNull(grants.get(key)).join().lease();
                    if (lease != null) {
                        calls.add(value == null ? lease.leaveEmpty() : lease.fill(value, lifetimeOf(key, value)));
                    }
                }
                calls.awaitAll();
            }
            values.values().removeIf(Objects::isNull);
            return values;
        } finally {
            grants.values()
                    .forEach(each -> Futures.whenDone(each, (grant, failure) -> {
                        if (grant != null && grant.lease() != null) {
                            grant.lease().release();
                        }
                    }));
        }
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        join(remote.put(key, value, lifetimeOf(key, value)));
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        return counted(key, join(remote.putIfAbsent(key, value, lifetimeOf(key, value))));
    }

    /** The local evict voids running loads, and reaches any instance whose annotations do name this cache. */
    @Override
    public boolean evict(@Nullable Object key) {
        local.evict(key);
        return key == null ? remote.evictAll(null) : join(remote.evict(key));
    }

    @Override
    public void evictIf(Predicate<Object> keys) {
        local.evictIf(keys);
        remote.evictAll(keys);
    }

    private long lifetimeOf(Object key, @Nullable Object value) {
        return entries.prepare(Write.Kind.PUT, entries.key(key), value, null, Guard.NONE)
                .lifetimeNanos();
    }

    private <T> CompletableFuture<T> later(CompletableFuture<T> reply) {
        return reply.whenCompleteAsync((value, failure) -> {}, remote.executor());
    }
}
