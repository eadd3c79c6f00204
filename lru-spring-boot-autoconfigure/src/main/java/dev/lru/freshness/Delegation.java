package dev.lru.freshness;

import dev.lru.core.internal.Invalidation;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says what an annotated call means by the operation that it sends through a decorator, which a {@code Cache} cannot. */
public record Delegation(
        @Nullable Get get, @Nullable Put put, @Nullable BiConsumer<GuardedCache, Invalidation> evict) {

    /** The function gives a key's value or {@code ABSENT}, in place of that cache. */
    public record Get(GuardedCache cache, Function<Object, @Nullable Object> answer) {}

    @FunctionalInterface
    public interface Put {
        void put(GuardedCache cache, Object key, @Nullable Object value);
    }
}
