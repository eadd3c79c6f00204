package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.CachePut;
import org.springframework.transaction.annotation.Propagation;

/** Rules 10, 12 and 15: a put is the application's word, and a call's own writes do not void its result. */
class KeptPutTest {

    private static final List<Named<Consumer<CachedCalls>>> WRITES = List.of(
            named("evict", calls -> calls.evict(1, () -> {})),
            named("clear", CachedCalls::clear),
            named("put", calls -> calls.put(1, () -> "changed")));

    static Stream<Arguments> writes() {
        return Stack.with(WRITES.toArray());
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aPutOutlivesWhatItsMethodRead(Stack stack, Consumer<CachedCalls> write) {
        inAndOutOfTransactions(stack, (app, scope) -> {
            scope.accept(() -> app.calls().putOuter("cart", () -> app.calls().load(1, () -> "tea")));

            write.accept(app.calls());

            assertThat(app.cache(CachedCalls.OUTER).get("cart", String.class)).isEqualTo("tea");
        });
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aPutIsKeptIfAnotherThreadWritesWhatItsMethodRead(Stack stack, Consumer<CachedCalls> write) {
        inAndOutOfTransactions(stack, (app, scope) -> {
            scope.accept(() -> app.calls().putOuter("cart", () -> {
                String item = app.calls().load(1, () -> "tea");
                Background.run(() -> write.accept(app.calls()));
                return item;
            }));

            assertThat(app.cache(CachedCalls.OUTER).get("cart", String.class)).isEqualTo("tea");
        });
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aResultIsKeptIfItsOwnMethodWritesWhatItRead(Stack stack, Consumer<CachedCalls> write) {
        inAndOutOfTransactions(stack, (app, scope) -> {
            CachedCalls calls = app.calls();
            Supplier<String> body = () -> {
                calls.load(1, () -> "user");
                write.accept(calls);
                return "result";
            };
            Map<String, Runnable> ways = Map.of(
                    "put", () -> calls.putOuter("put", body),
                    "load", () -> calls.loadOuter("load", body),
                    "sync", () -> calls.loadOuterSync("sync", body),
                    "direct", () -> app.cache(CachedCalls.OUTER).get("direct", body::get));

            new TreeMap<>(ways).forEach((key, way) -> {
                scope.accept(way);
                assertThat(app.cache(CachedCalls.OUTER).get(key, String.class))
                        .as(key)
                        .isEqualTo("result");
            });
        });
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aResultIsKeptIfItsOwnMethodWritesItsKey(Stack stack, Consumer<CachedCalls> write) {
        inAndOutOfTransactions(stack, (app, scope) -> {
            Supplier<String> body = () -> {
                write.accept(app.calls());
                return "result";
            };

            scope.accept(() -> app.calls().load(1, body));
            assertThat(app.cache(CachedCalls.INNER).get(1, String.class))
                    .as("load")
                    .isEqualTo("result");

            scope.accept(() -> app.calls().put(1, body));
            assertThat(app.cache(CachedCalls.INNER).get(1, String.class))
                    .as("put")
                    .isEqualTo("result");
        });
    }

    @ParameterizedTest
    @EnumSource
    void overlappingPutsAreKeptInTurnWhereNothingCouldLoadThemAgain(Stack stack) {
        try (ParityApp app = ParityApp.on(stack).beans(Sessions.class).start();
                PausedBody slow = new PausedBody("slow")) {
            Sessions sessions = app.bean(Sessions.class);
            Background<Object> caller = slow.reachedBy(() -> sessions.save(1, slow));

            sessions.save(1, () -> "quick");
            assertThat(app.cache("sessions").get(1, String.class)).isEqualTo("quick");

            slow.resume();
            caller.result();
            assertThat(app.cache("sessions").get(1, String.class)).isEqualTo("slow");
        }
    }

    static class Sessions {

        @CachePut(cacheNames = "sessions", key = "#id")
        public Object save(int id, Supplier<Object> body) {
            return body.get();
        }
    }

    private static void inAndOutOfTransactions(Stack stack, BiConsumer<ParityApp, Consumer<Runnable>> test) {
        test.accept(ParityApp.shared(stack), Runnable::run);
        ParityApp app = ParityApp.shared(stack);
        test.accept(
                app, work -> app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> work.run()));
    }
}
