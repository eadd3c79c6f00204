package dev.lru.metrics;

import dev.lru.cache.LruCacheManager;
import dev.lru.cache.internal.CacheInternals;
import dev.lru.cache.internal.ManagerAttachment;
import dev.lru.core.load.Body;
import dev.lru.core.load.Futures;
import dev.lru.freshness.LoadObserver;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Makes a load an observation where its caller is inside one. Elsewhere it would be a trace of its own, and Actuator's
 * handlers cost more than a quick load does.
 */
public final class LoadObservations implements LoadObserver, ManagerAttachment, SmartInitializingSingleton {

    private final ObjectProvider<ObservationRegistry> registries;
    private volatile ObservationRegistry registry = ObservationRegistry.NOOP;

    public LoadObservations(ObjectProvider<ObservationRegistry> registries) {
        this.registries = registries;
    }

    /** A registry that is fetched before the singletons exist might miss its handlers. */
    @Override
    public void afterSingletonsInstantiated() {
        registry = registries.getIfUnique(() -> ObservationRegistry.NOOP);
    }

    @Override
    public void attach(LruCacheManager manager) {
        CacheInternals.of(manager).observeLoads(this);
    }

    @Override
    public boolean isWatching() {
        return registry.getCurrentObservation() != null;
    }

    @Override
    public @Nullable Object observe(String cache, Body load) throws Throwable {
        Running span = start(cache, null);
        if (span == null) {
            return load.run();
        }
        Object result;
        try (Observation.Scope unused = span.observation.openScope()) {
            result = load.run();
        } catch (Throwable failure) {
            span.end(failure);
            throw failure;
        }
        if (result instanceof CompletableFuture<?> future) {
            Futures.whenDone(future.toCompletableFuture(), (value, failure) -> span.end(failure));
        } else {
            span.end(null);
        }
        return result;
    }

    @Override
    public @Nullable Span begin(String cache, @Nullable Object inContext) {
        return start(cache, inContext);
    }

    private @Nullable Running start(String cache, @Nullable Object inContext) {
        Observation parent = inContext instanceof Observation given ? given : registry.getCurrentObservation();
        if (parent == null || parent.isNoop()) {
            return null;
        }
        Observation load = Observation.createNotStarted("lru.load", registry);
        // An observation that is switched off must not come between the parent and the load's work.
        return load.isNoop()
                ? null
                : new Running(load.parentObservation(parent)
                        .contextualName("load " + cache)
                        .lowCardinalityKeyValue("cache", cache)
                        .start());
    }

    private static final class Running implements Span {

        private final Observation observation;
        private final AtomicBoolean ended = new AtomicBoolean();

        Running(Observation observation) {
            this.observation = observation;
        }

        @Override
        public Observation observation() {
            return observation;
        }

        @Override
        public void end(@Nullable Throwable failure) {
            if (ended.compareAndSet(false, true)) {
                if (failure != null) {
                    observation.error(failure);
                }
                observation.stop();
            }
        }
    }
}
