package dev.lru.parity;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A method body that stops until the test lets it return its value. Closing lets it return too. */
final class PausedBody implements Supplier<Object>, AutoCloseable {

    private final Object value;
    private final CompletableFuture<Void> entered = new CompletableFuture<>();
    private final CompletableFuture<Void> resumed = new CompletableFuture<>();

    PausedBody(Object value) {
        this.value = value;
    }

    @Override
    public Object get() {
        entered.complete(null);
        resumed.join();
        return value;
    }

    /** Makes the call on another thread, and returns once the call has reached this body. */
    <T> Background<T> reachedBy(Supplier<T> call) {
        Background<T> caller = Background.start(call);
        Background.resultOf(entered);
        return caller;
    }

    void resume() {
        resumed.complete(null);
    }

    @Override
    public void close() {
        resume();
    }
}
