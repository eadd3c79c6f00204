package dev.lru.parity;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** What an application caches with. A test that runs on both shows that stock Spring meets what the test demands. */
enum Stack {
    STOCK,
    LRU;

    /** Each stack with each value. */
    static Stream<Arguments> with(Object... values) {
        return Stream.of(values()).flatMap(stack -> Stream.of(values).map(value -> arguments(stack, value)));
    }
}
