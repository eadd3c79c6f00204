package dev.lru.freshness;

import dev.lru.core.internal.Invalidation;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Says what an annotated call means by the write that it sends through a decorator, which a {@code Cache} cannot. */
public record Delegation(@Nullable Put put, @Nullable BiConsumer<GuardedCache, Invalidation> evict) {

    @FunctionalInterface
    public interface Put {
        void put(GuardedCache cache, Object key, @Nullable Object value);
    }
}
