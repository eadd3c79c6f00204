package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lru.annotation.EachKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Rule 12: what a bulk method learned of an absent row is no cached null for any other caller. */
class AbsentRowTest {

    private static final int ABSENT = 99;

    @AutoClose
    private static final ParityApp APP =
            ParityApp.on(Stack.LRU).jdbc(CountingPool.onH2(2)).beans(Rows.class).start();

    private final Rows rows = APP.bean(Rows.class);
    private final Cache cache = APP.cache(CachedCalls.INNER);
    private final List<Integer> asked = new ArrayList<>();

    enum BulkCall {
        MAP,
        LIST,
        FUTURE,
        MONO,
        FLUX
    }

    record Row(int id) {}

    @BeforeEach
    void emptyTheCaches() {
        APP.clearCaches();
    }

    static Stream<Arguments> singleReads() {
        List<Named<Function<AbsentRowTest, Object>>> reads = List.of(
                named("blocking", test -> APP.calls().load(ABSENT, () -> "own")),
                named("sync", test -> APP.calls().loadSync(ABSENT, () -> "own")),
                named("optional", test -> test.rows.optional(ABSENT).orElse(null)),
                named("primitive", test -> test.rows.count(ABSENT) == 0 ? "own" : null),
                named("future", test -> test.rows.future(ABSENT).join()),
                named("mono", test -> test.rows.mono(ABSENT).block()),
                named("get", test -> test.cache.get(ABSENT) == null ? "own" : null),
                named("get with a loader", test -> test.cache.get(ABSENT, () -> "own")),
                named("retrieve", test -> test.cache.retrieve(ABSENT) == null ? "own" : null),
                named(
                        "retrieve with a loader",
                        test -> test.cache
                                .retrieve(ABSENT, () -> CompletableFuture.completedFuture("own"))
                                .join()),
                named(
                        "putIfAbsent",
                        test -> test.cache.putIfAbsent(ABSENT, "own") == null
                                ? test.cache.get(ABSENT, String.class)
                                : null));
        return Stream.of(BulkCall.values()).flatMap(bulk -> reads.stream().map(read -> arguments(bulk, read)));
    }

    @ParameterizedTest
    @MethodSource("singleReads")
    void aSingleReadMisses(BulkCall bulk, Function<AbsentRowTest, Object> read) {
        load(bulk);
        assertThat(read.apply(this)).isEqualTo("own");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSingleReadMissesInAndAfterTheBulkCallsTransaction(boolean readOnly) {
        APP.transactions(Propagation.REQUIRED, readOnly).executeWithoutResult(status -> {
            load(BulkCall.MAP);
            assertThat(cache.get(ABSENT)).isNull();
        });

        assertThat(APP.calls().load(ABSENT, () -> "own")).isEqualTo("own");
    }

    @Test
    void aSingleReadThatWaitedForTheBulkCallRunsItsOwnMethod() {
        try (PausedBody paused = new PausedBody("row")) {
            Background<Object> bulk =
                    paused.reachedBy(() -> APP.calls().loadAll(List.of(1, ABSENT), keys -> Map.of(1, paused.get())));
            AtomicReference<Thread> waiter = new AtomicReference<>();
            Background<String> single = Background.start(() -> {
                waiter.set(Thread.currentThread());
                return APP.calls().load(ABSENT, () -> "own");
            });
            await().until(() -> waiter.get() != null && waiter.get().getState() != Thread.State.RUNNABLE);

            paused.resume();

            bulk.result();
            assertThat(single.result()).isEqualTo("own");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBulkMethodStillRemembersTheAbsentRow(BulkCall bulk) {
        load(bulk);
        load(bulk);
        asked.clear();

        load(bulk);

        assertThat(asked).isEmpty();
    }

    @Test
    void aNullThatASingleMethodReturnedIsStillAHit() {
        APP.calls().load(ABSENT, () -> null);
        assertThat(APP.calls().load(ABSENT, () -> "again")).isNull();
    }

    private void load(BulkCall bulk) {
        List<Integer> ids = List.of(1, ABSENT);
        switch (bulk) {
            case MAP -> assertThat(rows.map(ids, asked)).containsOnlyKeys(1);
            case LIST -> assertThat(rows.list(ids, asked)).hasSize(1);
            case FUTURE -> assertThat(rows.futureMap(ids, asked).join()).containsOnlyKeys(1);
            case MONO -> assertThat(rows.monoMap(ids, asked).block()).containsOnlyKeys(1);
            case FLUX -> assertThat(rows.flux(ids, asked).collectList().block()).hasSize(1);
        }
    }

    @CacheConfig(cacheNames = CachedCalls.INNER)
    static class Rows {

        @Cacheable(key = "#ids")
        public Map<Integer, Row> map(@EachKey List<Integer> ids, List<Integer> asked) {
            return list(ids, asked).stream().collect(Collectors.toMap(Row::id, row -> row));
        }

        @Cacheable(key = "#ids")
        public List<Row> list(@EachKey("id") List<Integer> ids, List<Integer> asked) {
            asked.addAll(ids);
            return ids.stream().filter(id -> id != ABSENT).map(Row::new).toList();
        }

        @Cacheable(key = "#ids")
        public CompletableFuture<Map<Integer, Row>> futureMap(@EachKey List<Integer> ids, List<Integer> asked) {
            return CompletableFuture.completedFuture(map(ids, asked));
        }

        @Cacheable(key = "#ids")
        public Mono<Map<Integer, Row>> monoMap(@EachKey List<Integer> ids, List<Integer> asked) {
            return Mono.fromSupplier(() -> map(ids, asked));
        }

        @Cacheable(key = "#ids")
        public Flux<Row> flux(@EachKey("id") List<Integer> ids, List<Integer> asked) {
            return Flux.defer(() -> Flux.fromIterable(list(ids, asked)));
        }

        @Cacheable
        public Optional<String> optional(int id) {
            return Optional.of("own");
        }

        @Cacheable
        public int count(int id) {
            return 0;
        }

        @Cacheable
        public CompletableFuture<String> future(int id) {
            return CompletableFuture.completedFuture("own");
        }

        @Cacheable
        public Mono<String> mono(int id) {
            return Mono.just("own");
        }
    }
}
