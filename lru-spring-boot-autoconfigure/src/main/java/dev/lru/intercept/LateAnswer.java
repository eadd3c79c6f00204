package dev.lru.intercept;

import dev.lru.core.load.Pending;
import dev.lru.freshness.Lookup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Another provider's asynchronous lookup. Its future gives the cached value or {@code ABSENT}. */
final class LateAnswer extends Pending {

    final CompletableFuture<@Nullable Object> found;

    LateAnswer(CompletableFuture<@Nullable Object> found) {
        this.found = found;
    }

    @Override
    public boolean mayBlock() {
        return false;
    }

    @Override
    public void await() {
        found.join();
    }

    @Override
    public CompletableFuture<?> toFuture() {
        return found.copy();
    }

    @Override
    public Duration longestWait() {
        return Duration.ofNanos(Lookup.UNLIMITED);
    }
}
