package dev.lru.freshness;

import static java.util.Objects.requireNonNull;

import dev.lru.core.internal.BulkLoader;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Futures;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Loader;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a loader under the freshness rules, with one load for each key: for {@code sync = true} and for a {@code Cache}. */
public final class Loaders {

    private Loaders() {}

    /** Throws what the loader threw. */
    public static @Nullable Object get(GuardedCache cache, Object key, Loader.Body loader) throws Throwable {
        Call call = new Call(cache.freshness);
        Lookup lookup = call.lookUp(cache, key);
        Entry own = lookup.own();
        if (own != null) {
            call.passOn();
            return own.value();
        }
        return new CallLoader(call, lookup, loader).get();
    }

    /** The loader returns a future. */
    public static CompletableFuture<@Nullable Object> getAsync(
            Call call, GuardedCache cache, Object key, Loader.Body loader) throws Throwable {
        Lookup lookup = call.lookUp(cache, key);
        Entry own = lookup.own();
        if (own != null) {
            call.passOn();
            return CompletableFuture.completedFuture(own.value());
        }
        return new CallLoader(call, lookup, loader).getAsync();
    }

    /** The lookup reaches our cache as a call of its own. This call notes what that used, for subscribers to come. */
    public static CompletableFuture<@Nullable Object> getAsyncThroughDecorator(Call call, Loader.Body lookup)
            throws Throwable {
        CompletableFuture<?> source;
        try {
            source = (CompletableFuture<?>) requireNonNull(Caller.current().within(call, lookup));
        } catch (Throwable failure) {
            call.passOn();
            throw failure;
        }
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Futures.whenDone(future, () -> source.cancel(false));
        Futures.whenDone(source, (value, failure) -> {
            call.passOn();
            Futures.complete(future, value, failure);
        });
        return future;
    }

    /** The loader is called once, with the keys that are missing. */
    public static Map<Object, Object> getAll(
            GuardedCache cache, Iterable<?> keys, Function<Set<Object>, Map<?, ?>> loader) throws Throwable {
        return new BulkLoader() {
            private @Nullable Call call;
            private final IdentityHashMap<Load, Lookup> lookups = new IdentityHashMap<>(0);

            @Override
            protected @Nullable Object hit(Object key) {
                return cache.hit(key);
            }

            @Override
            protected Load load(Object key) {
                call = call != null ? call : new Call(cache.freshness);
                Lookup lookup = call.lookUp(cache, key);
                Load load = lookup.prepare(Load.UNLIMITED);
                lookups.put(load, lookup);
                return load;
            }

            @Override
            protected Map<?, ?> compute(Set<Object> missing) throws Throwable {
                return (Map<?, ?>) requireNonNull(
                        Caller.current().within(requireNonNull(call), () -> cache.observe(() -> loader.apply(missing))),
                        "The loader returned null instead of a map");
            }

            @Override
            protected void store(Load load, @Nullable Object value) {
                Lookup lookup = requireNonNull(lookups.get(load));
                lookup.run();
                lookup.fill(value, Extras.NONE);
            }

            @Override
            protected @Nullable Object use(Load load, Entry entry) {
                return requireNonNull(lookups.get(load)).use(entry);
            }

            @Override
            protected void ended() {
                requireNonNull(call).passOn();
            }
        }.getAll(keys);
    }

    private static final class CallLoader extends Loader {

        private final Call call;
        private final Lookup lookup;
        private final Body loader;

        CallLoader(Call call, Lookup lookup, Body loader) {
            super(lookup.prepare(Load.UNLIMITED));
            this.call = call;
            this.lookup = lookup;
            this.loader = loader;
        }

        @Override
        protected @Nullable Object compute() throws Throwable {
            lookup.run();
            return Caller.current().within(call, () -> lookup.cache.observe(loader));
        }

        @Override
        protected void store(@Nullable Object value) {
            lookup.fill(value, call.extras());
        }

        @Override
        protected @Nullable Object use(Entry entry) {
            return lookup.use(entry);
        }

        @Override
        protected void ending() {
            call.passOn();
        }
    }
}
