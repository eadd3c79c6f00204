package dev.lru.freshness;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.springframework.cache.Cache.ValueRetrievalException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The ways to load a value through the cache, behind one signature. */
enum Shape {
    PLAIN,
    OPTIONAL,
    FUTURE,
    MONO,
    FLUX,
    SYNC,
    SYNC_OPTIONAL,
    SYNC_FUTURE,
    SYNC_MONO,
    SYNC_FLUX,
    CACHE_GET,
    CACHE_RETRIEVE;

    static Stream<Arguments> onEach(Stream<Setup> setups, Shape... shapes) {
        return setups.flatMap(setup -> Stream.of(shapes).map(shape -> Arguments.of(setup, shape)));
    }

    /** Calls on this thread. A blocking shape waits for the source, and throws rather than fail its future. */
    CompletableFuture<String> call(App app, Object key, Supplier<CompletableFuture<String>> source) throws Exception {
        Methods methods = app.methods;
        Callable<String> blocking = () -> Work.result(source.get());
        Supplier<Mono<String>> mono = () -> Mono.fromFuture(source);
        Supplier<Flux<String>> flux = () -> mono.get().flux();
        return switch (this) {
            case PLAIN -> CompletableFuture.completedFuture(methods.plain(key, blocking));
            case SYNC -> CompletableFuture.completedFuture(methods.sync(key, blocking));
            case OPTIONAL ->
                CompletableFuture.completedFuture(
                        methods.optional(key, blocking).orElse(null));
            case SYNC_OPTIONAL ->
                CompletableFuture.completedFuture(
                        methods.syncOptional(key, blocking).orElse(null));
            case FUTURE -> methods.future(key, source);
            case SYNC_FUTURE -> methods.syncFuture(key, source);
            case MONO -> methods.mono(key, mono).toFuture();
            case SYNC_MONO -> methods.syncMono(key, mono).toFuture();
            case FLUX -> methods.flux(key, flux).singleOrEmpty().toFuture();
            case SYNC_FLUX -> methods.syncFlux(key, flux).singleOrEmpty().toFuture();
            case CACHE_GET -> getOrLoad(app, key, blocking);
            case CACHE_RETRIEVE -> app.cache.retrieve(key, source);
        };
    }

    private static CompletableFuture<String> getOrLoad(App app, Object key, Callable<String> loader) {
        try {
            return CompletableFuture.completedFuture(app.cache.get(key, loader));
        } catch (ValueRetrievalException failure) {
            return CompletableFuture.failedFuture(failure.getCause());
        }
    }

    /** The cached value, or else the given one, loaded at once. */
    String get(App app, Object key, String loaded) throws Exception {
        return Work.result(call(app, key, () -> CompletableFuture.completedFuture(loaded)));
    }

    String getOrFail(App app, Object key, Exception failure) throws Exception {
        return Work.result(call(app, key, () -> CompletableFuture.failedFuture(failure)));
    }

    CompletableFuture<String> start(App app, Object key, Supplier<CompletableFuture<String>> source) {
        return Work.start(() -> Work.result(call(app, key, source)));
    }

    /** Returns once another thread is inside the load. */
    Stalled stall(App app, Object key) throws Exception {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<String> source = new CompletableFuture<>();
        CompletableFuture<String> caller = start(app, key, () -> {
            entered.complete(null);
            return source;
        });
        Work.result(CompletableFuture.anyOf(entered, caller));
        if (!entered.isDone()) {
            throw new AssertionError("The call was answered without a load");
        }
        return new Stalled(source, caller);
    }

    record Stalled(CompletableFuture<String> source, CompletableFuture<String> caller) {

        /** Returns what the load's own caller gets. */
        String finish(String value) throws Exception {
            source.complete(value);
            return Work.result(caller);
        }

        String fail(Exception failure) throws Exception {
            source.completeExceptionally(failure);
            return Work.result(caller);
        }
    }
}
