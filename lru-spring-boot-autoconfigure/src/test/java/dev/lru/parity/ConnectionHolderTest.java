package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Rule 12: a caller never waits for a load that may need the connection which the caller holds. */
class ConnectionHolderTest {

    private static final Set<Thread.State> PARKED = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);
    private static final Map<Stack, ParityApp> WEB = new EnumMap<>(Stack.class);

    /** Where a call is made. */
    enum Place {
        NO_SCOPE((app, call) -> call.get()),
        UNUSED_SUPPORTS((app, call) -> app.inScope(Propagation.SUPPORTS, call)),
        READ_ONLY((app, call) -> app.inTransaction(true, call)),
        READ_WRITE((app, call) -> app.inTransaction(false, call)),
        USED_SUPPORTS((app, call) -> app.inScope(Propagation.SUPPORTS, () -> {
            app.sql().execute("select 1");
            return call.get();
        })),
        SUSPENDED((app, call) -> app.inTransaction(true, () -> app.inScope(Propagation.NOT_SUPPORTED, call))),
        UNUSED_VIEW(ConnectionHolderTest::inRequest),
        VIEW_AFTER_TRANSACTION((app, call) -> inRequest(app, () -> {
            app.inTransaction(true, () -> query(app));
            return call.get();
        })),
        VIEW_AFTER_QUERY((app, call) -> inRequest(app, () -> {
            query(app);
            return call.get();
        })),
        VIEW_IN_READ_ONLY((app, call) -> inRequest(app, () -> app.inTransaction(true, call)));

        private final BiFunction<ParityApp, Supplier<Object>, Object> around;

        Place(BiFunction<ParityApp, Supplier<Object>, Object> around) {
            this.around = around;
        }

        Object call(ParityApp app, Supplier<Object> call) {
            return around.apply(app, call);
        }

        ParityApp app(Stack stack) {
            return name().contains("VIEW") ? web(stack) : ParityApp.shared(stack);
        }
    }

    @AfterAll
    static void stop() {
        WEB.values().forEach(ParityApp::close);
        WEB.clear();
    }

    static Stream<Arguments> holdersAndLoaders() {
        return Stream.of(Stack.values())
                .flatMap(stack -> Stream.of(
                        arguments(stack, Place.READ_ONLY, Place.NO_SCOPE),
                        arguments(stack, Place.READ_ONLY, Place.UNUSED_SUPPORTS),
                        arguments(stack, Place.READ_WRITE, Place.NO_SCOPE),
                        arguments(stack, Place.USED_SUPPORTS, Place.NO_SCOPE),
                        arguments(stack, Place.SUSPENDED, Place.NO_SCOPE),
                        arguments(stack, Place.READ_ONLY, Place.SUSPENDED),
                        arguments(stack, Place.VIEW_AFTER_TRANSACTION, Place.UNUSED_VIEW),
                        arguments(stack, Place.VIEW_AFTER_QUERY, Place.UNUSED_VIEW),
                        arguments(stack, Place.VIEW_AFTER_QUERY, Place.NO_SCOPE),
                        arguments(stack, Place.VIEW_IN_READ_ONLY, Place.UNUSED_VIEW)));
    }

    @ParameterizedTest
    @MethodSource("holdersAndLoaders")
    void aHolderDoesNotWaitForALoaderThatMayNeedAConnection(Stack stack, Place holder, Place loader) {
        ParityApp app = holder.app(stack);
        try (PausedBody paused = new PausedBody("first")) {
            Background<Object> first =
                    paused.reachedBy(() -> loader.call(app, () -> app.calls().load(1, paused)));
            try {
                assertThat(callUntilItWaits(app, holder, () -> app.calls().load(1, () -> "second"), paused))
                        .isEqualTo("second");
            } finally {
                paused.resume();
                first.result();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHoldersSynchronizedCallDoesNotWaitForALoadThatIsNotSynchronized(Stack stack) {
        ParityApp app = ParityApp.shared(stack);
        try (PausedBody paused = new PausedBody("first")) {
            Background<Object> first = paused.reachedBy(() -> app.calls().load(1, paused));

            Object found =
                    callUntilItWaits(app, Place.READ_ONLY, () -> app.calls().loadSync(1, () -> "second"), paused);

            first.result();
            assertThat(found).isEqualTo("second");
        }
    }

    @Test
    void aHoldersBulkCallDoesNotWaitEither() {
        ParityApp app = ParityApp.shared(Stack.LRU);
        try (PausedBody paused = new PausedBody("first")) {
            Background<Object> first = paused.reachedBy(() -> app.calls().load(1, paused));

            Object found = callUntilItWaits(
                    app,
                    Place.READ_ONLY,
                    () -> app.calls()
                            .loadAll(
                                    List.of(1, 2),
                                    keys -> keys.stream().collect(Collectors.toMap(key -> key, key -> "second"))),
                    paused);

            first.result();
            assertThat(found).isEqualTo(Map.of(1, "second", 2, "second"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NO_SCOPE, NO_SCOPE",
        "UNUSED_SUPPORTS, NO_SCOPE",
        "NO_SCOPE, READ_ONLY",
        "READ_ONLY, READ_ONLY",
        "UNUSED_VIEW, UNUSED_VIEW",
        "VIEW_AFTER_TRANSACTION, VIEW_AFTER_TRANSACTION",
        "VIEW_AFTER_QUERY, VIEW_IN_READ_ONLY"
    })
    void aLoadIsSharedIfTheWaiterHoldsNoConnectionOrTheLoaderHasOne(Place waiter, Place loader) {
        ParityApp app = waiter.app(Stack.LRU);
        try (PausedBody paused = new PausedBody("first")) {
            Background<Object> first =
                    paused.reachedBy(() -> loader.call(app, () -> app.calls().load(1, paused)));

            Object found = callUntilItWaits(app, waiter, () -> app.calls().load(1, () -> "second"), paused);

            first.result();
            assertThat(found).isEqualTo("first");
        }
    }

    /** Resumes the paused load once the call has either ended or parked, and returns the call's result. */
    private static Object callUntilItWaits(ParityApp app, Place place, Supplier<Object> call, PausedBody paused) {
        AtomicReference<Thread> caller = new AtomicReference<>();
        AtomicBoolean ended = new AtomicBoolean();
        Background<Object> second = Background.start(() -> place.call(app, () -> {
            caller.set(Thread.currentThread());
            try {
                return call.get();
            } finally {
                ended.set(true);
            }
        }));
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> ended.get()
                        || (caller.get() != null && PARKED.contains(caller.get().getState())));
        paused.resume();
        return second.result();
    }

    private static ParityApp web(Stack stack) {
        ParityApp app = WEB.computeIfAbsent(
                stack,
                absent -> ParityApp.on(stack)
                        .jpa(CountingPool.onH2(4))
                        .web()
                        .beans(Requests.class)
                        .start());
        app.clearCaches();
        return app;
    }

    private static Object query(ParityApp app) {
        return SharedEntityManagerCreator.createSharedEntityManager(app.bean(EntityManagerFactory.class))
                .createNativeQuery("select 1")
                .getSingleResult();
    }

    private static Object inRequest(ParityApp app, Supplier<Object> work) {
        String id = UUID.randomUUID().toString();
        app.bean(Requests.class).waiting.put(id, work);
        return RestClient.create()
                .get()
                .uri("http://127.0.0.1:{port}/{id}", app.property("local.server.port"), id)
                .retrieve()
                .body(String.class);
    }

    @RestController
    static class Requests {

        private final Map<String, Supplier<Object>> waiting = new ConcurrentHashMap<>();

        @GetMapping("/{id}")
        String run(@PathVariable String id) {
            return waiting.remove(id).get().toString();
        }
    }
}
