package dev.lru.freshness;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says what an annotated call means by the operation that it sends through a decorator, which a {@code Cache} cannot. */
public sealed interface Delegation {

    /** The function gives a key's value or {@code ABSENT}, in place of that cache. */
    record Get(CacheView cache, Function<Object, @Nullable Object> answer) implements Delegation {}

    @FunctionalInterface
    non-sealed interface Put extends Delegation {
        void put(CacheView cache, Object key, @Nullable Object value);
    }

    @FunctionalInterface
    non-sealed interface Evict extends Delegation {
        /** Evicts a key, or all for null. */
        void evict(CacheView cache, @Nullable Object key);
    }
}
