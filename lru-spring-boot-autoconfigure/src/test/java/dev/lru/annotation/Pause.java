package dev.lru.annotation;

import static dev.lru.freshness.Work.PATIENCE;
import static dev.lru.freshness.Work.start;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** A point in a load at which it stays until the test lets it go on. */
final class Pause {

    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    /** Pauses its subscriber, without blocking. */
    <T> Mono<T> then(Mono<T> next) {
        return Mono.fromFuture(released, true)
                .doOnSubscribe(subscription -> reached.complete(null))
                .then(next);
    }

    void block() {
        then(Mono.empty()).block(PATIENCE);
    }

    /** Starts the call on another thread, and returns once that has come to this point. */
    <T> CompletableFuture<T> reachedBy(Callable<T> call) {
        CompletableFuture<T> outcome = start(call);
        Shops.result(CompletableFuture.anyOf(reached, outcome));
        if (!reached.isDone()) {
            throw new AssertionError("The call was answered without a load");
        }
        return outcome;
    }

    void release() {
        released.complete(null);
    }
}
