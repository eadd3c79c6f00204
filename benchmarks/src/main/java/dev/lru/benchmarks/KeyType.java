package dev.lru.benchmarks;

import java.util.function.LongFunction;
import org.springframework.cache.interceptor.SimpleKey;

/** The kinds of key that are asked for. */
public enum KeyType {
    LONG(Long::valueOf),
    STRING(id -> "book-" + id),
    COMPOSITE(id -> new SimpleKey("books", id)),
    /** What the callers of annotated methods take their arguments from. */
    REQUEST(Catalogue.Request::of);

    final LongFunction<Object> ofId;

    KeyType(LongFunction<Object> ofId) {
        this.ofId = ofId;
    }
}
