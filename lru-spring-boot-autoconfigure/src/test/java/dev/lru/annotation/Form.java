package dev.lru.annotation;

import static dev.lru.freshness.Work.PATIENCE;

import dev.lru.annotation.Prices.Ask;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** The return types of a method for one key, behind one signature. */
enum Form {
    PLAIN,
    OPTIONAL,
    FUTURE,
    MONO,
    FLUX,
    SYNC,
    SYNC_FUTURE,
    SYNC_MONO,
    SYNC_FLUX;

    static final Form[] REACTIVE = {MONO, FLUX, SYNC_MONO, SYNC_FLUX};

    /** Calls the method at once, on this thread. */
    Mono<String> call(Shop shop, Ask ask, Supplier<Mono<String>> body) {
        Prices prices = shop.prices;
        return switch (this) {
            case PLAIN -> Mono.justOrEmpty(prices.plain(ask, body));
            case OPTIONAL -> Mono.justOrEmpty(prices.optional(ask, body));
            case FUTURE -> Mono.fromFuture(prices.future(ask, body));
            case MONO -> prices.mono(ask, body);
            case FLUX -> prices.flux(ask, () -> body.get().flux()).singleOrEmpty();
            case SYNC -> Mono.justOrEmpty(prices.sync(ask, body));
            case SYNC_FUTURE -> Mono.fromFuture(prices.syncFuture(ask, body));
            case SYNC_MONO -> prices.syncMono(ask, body);
            case SYNC_FLUX -> prices.syncFlux(ask, () -> body.get().flux()).singleOrEmpty();
        };
    }

    String load(Shop shop, Ask ask, Supplier<Mono<String>> body) {
        return call(shop, ask, body).block(PATIENCE);
    }

    /** The cached value, or else the given one. */
    String get(Shop shop, Ask ask, String loaded) {
        return load(shop, ask, () -> Mono.just(loaded));
    }

    /** Returns once another thread is inside the load. */
    CompletableFuture<String> stall(Shop shop, Ask ask, Pause pause, Mono<String> outcome) {
        return pause.reachedBy(() -> load(shop, ask, () -> pause.then(outcome)));
    }
}
