package dev.lru.benchmarks;

import java.util.function.LongFunction;
import org.springframework.cache.interceptor.SimpleKey;

/** The kinds of key that are given to a cache directly. */
public enum KeyType {
    LONG(Long::valueOf),
    STRING(id -> "book-" + id),
    COMPOSITE(id -> new SimpleKey("books", id));

    final LongFunction<Object> ofId;

    KeyType(LongFunction<Object> ofId) {
        this.ofId = ofId;
    }
}
