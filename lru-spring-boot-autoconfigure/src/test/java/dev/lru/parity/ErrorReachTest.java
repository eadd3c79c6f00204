package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.Cache;
import org.springframework.transaction.annotation.Propagation;

/** Rule 14: an error costs entries only in the caches that the failed call could have written. */
class ErrorReachTest {

    @AutoClose
    private static final ParityApp NEIGHBOUR = ParityApp.on(Stack.LRU).start();

    private static final List<Named<Consumer<ParityApp>>> FAILING_CALLS = List.of(
            named("evict", app -> app.calls().evict(cyclicKey(), () -> {})),
            named("put", app -> app.calls().put(cyclicKey(), () -> "value")),
            named("load", app -> app.calls().load(cyclicKey(), () -> "value")),
            named("sync load", app -> app.calls().loadSync(cyclicKey(), () -> "value")),
            named(
                    "nested evict",
                    app -> app.calls()
                            .loadOuter(1, () -> app.cache(CachedCalls.INNER).evictIfPresent(cyclicKey()))),
            named("direct evict", app -> app.cache(CachedCalls.INNER).evict(cyclicKey())),
            named("direct put", app -> app.cache(CachedCalls.INNER).put(cyclicKey(), "value")),
            named("plain evict", app -> app.cache("attempts").evict(cyclicKey())),
            named("plain put", app -> app.cache("attempts").put(cyclicKey(), "value")),
            named("plain putIfAbsent", app -> app.cache("attempts").putIfAbsent(cyclicKey(), "value")),
            named(
                    "evicting method",
                    app -> app.calls().evict(1, () -> cyclicKey().hashCode())),
            named("putting method", app -> app.calls().put(1, () -> cyclicKey().hashCode())));

    static Stream<Arguments> failingCalls() {
        return Stack.with(FAILING_CALLS.toArray());
    }

    @ParameterizedTest
    @MethodSource("failingCalls")
    void otherCachesKeepTheirEntries(Stack stack, Consumer<ParityApp> call) {
        for (Propagation propagation : List.of(Propagation.NEVER, Propagation.REQUIRED)) {
            ParityApp app = ParityApp.shared(stack);
            List<Cache> bystanders = List.of(
                    app.cache("attempts"),
                    app.cache(CachedCalls.UNRELATED),
                    NEIGHBOUR.cache("attempts"),
                    NEIGHBOUR.cache(CachedCalls.INNER));
            bystanders.forEach(cache -> cache.put("ann", "kept"));
            app.calls().loadUnrelated("bob", () -> "kept");
            // An empty map need not ask a key for its hash.
            app.calls().put("filler", () -> "value");

            assertThatThrownBy(
                            () -> app.transactions(propagation, false).executeWithoutResult(status -> call.accept(app)))
                    .isInstanceOf(StackOverflowError.class);

            assertThat(app.calls().load(2, () -> "first")).isEqualTo("first");
            assertThat(app.calls().load(2, () -> "second")).isEqualTo("first");
            assertThat(bystanders)
                    .extracting(cache -> cache.get("ann", String.class))
                    .containsOnly("kept");
            assertThat(app.calls().loadUnrelated("bob", () -> "loaded again")).isEqualTo("kept");
        }
    }

    private static Object cyclicKey() {
        List<Object> key = new ArrayList<>();
        key.add(List.of(key));
        return key;
    }
}
