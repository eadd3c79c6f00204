package dev.lru.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.lru.cache.LruCache;
import dev.lru.contract.CacheAdapter;
import dev.lru.contract.ContractValue;
import dev.lru.contract.LruContract;
import dev.lru.core.Lru;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.Cache;
import org.springframework.transaction.annotation.Propagation;

/** Rule 13: each call on a cache that no annotation names acts at once, whatever the thread did before. */
class PlainStoreTest {

    private static final List<Named<Consumer<Cache>>> WRITES = List.of(
            named("evict", cache -> cache.evict("ann")),
            named("evictIfPresent", cache -> cache.evictIfPresent("ann")),
            named("clear", Cache::clear),
            named("invalidate", Cache::invalidate),
            named("put", cache -> cache.put("ann", "other")));

    static Stream<Arguments> writes() {
        return Stack.with(WRITES.toArray());
    }

    @ParameterizedTest
    @MethodSource("writes")
    void keepsAPutThatFollowsAMissAndAnotherThreadsWrite(Stack stack, Consumer<Cache> write) {
        Cache codes = ParityApp.shared(stack).cache("codes");

        assertThat(codes.get("ann")).isNull();
        Background.run(() -> write.accept(codes));
        codes.put("ann", "1234");

        assertThat(codes.get("ann", String.class)).isEqualTo("1234");
    }

    @ParameterizedTest
    @MethodSource("writes")
    void keepsWhatATransactionStoresAfterAnotherThreadsWrite(Stack stack, Consumer<Cache> write) {
        ParityApp app = ParityApp.shared(stack);
        Cache codes = app.cache("codes");
        List<Runnable> stores = List.of(
                () -> codes.put("ann", "1234"),
                () -> codes.putIfAbsent("ann", "1234"),
                () -> codes.get("ann", () -> "1234"));

        for (Runnable store : stores) {
            app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> {
                Background.run(() -> {
                    write.accept(codes);
                    codes.evict("ann");
                });
                assertThat(codes.get("ann")).isNull();
                store.run();
                assertThat(seenByOthers(codes)).isEqualTo("1234");
                status.setRollbackOnly();
            });
            assertThat(seenByOthers(codes)).isEqualTo("1234");
        }
    }

    @ParameterizedTest
    @MethodSource("writes")
    void doesNotRepeatATransactionsWriteAtItsEnd(Stack stack, Consumer<Cache> write) {
        ParityApp app = ParityApp.shared(stack);
        Cache codes = app.cache("codes");

        for (boolean commits : List.of(true, false)) {
            app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> {
                write.accept(codes);
                Background.run(() -> codes.put("ann", "1234"));
                assertThat(codes.get("ann", String.class)).isEqualTo("1234");
                if (!commits) {
                    status.setRollbackOnly();
                }
            });
            assertThat(seenByOthers(codes)).isEqualTo("1234");
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsATransactionsPutsAfterManyWritesElsewhere(Stack stack) {
        ParityApp app = ParityApp.shared(stack);
        Cache seen = app.cache("seen");
        Cache limiter = app.cache("limiter");
        AtomicInteger handled = new AtomicInteger();

        app.transactions(Propagation.REQUIRED, false).executeWithoutResult(status -> {
            Background.run(() -> {
                seen.evict("another");
                IntStream.range(0, 70_000).forEach(count -> limiter.put(count % 20, count));
            });
            for (int message = 0; message < 50; message++) {
                if (seen.get(message % 10) == null) {
                    seen.put(message % 10, handled.incrementAndGet());
                }
            }
        });

        assertThat(handled).hasValue(10);
    }

    @ParameterizedTest
    @EnumSource
    void anEntryDoesNotGoWithWhatItsLoaderRead(Stack stack) {
        ParityApp app = ParityApp.shared(stack);
        app.cache("codes").get("ann", () -> app.calls().load(1, () -> "1234"));

        app.calls().clear();

        assertThat(seenByOthers(app.cache("codes"))).isEqualTo("1234");
    }

    @Test
    void anEvictStillBeatsARunningLoader() {
        Cache codes = ParityApp.shared(Stack.LRU).cache("codes");
        try (PausedBody paused = new PausedBody("late")) {
            Background<Object> loader = paused.reachedBy(() -> codes.get("ann", paused::get));

            codes.evict("ann");
            paused.resume();

            assertThat(loader.result()).isEqualTo("late");
            assertThat(codes.get("ann")).isNull();
        }
    }

    @Test
    void aManagersStoreKeepsTheContractWhenThreadsTakeTurns() {
        LruCache cache = (LruCache) ParityApp.shared(Stack.LRU).cache("turns");
        verifyInTurns(capacity -> {
            cache.clear();
            cache.getNativeCache().resize(capacity);
            return cache;
        });
    }

    @Test
    void aStoreOfNoManagerKeepsTheContractWhenThreadsTakeTurns() {
        verifyInTurns(capacity ->
                new LruCache("turns", Lru.builder().capacity(capacity).build()));
    }

    private static void verifyInTurns(IntFunction<LruCache> emptyCache) {
        List<ExecutorService> threads =
                Stream.generate(Executors::newSingleThreadExecutor).limit(3).toList();
        try {
            LruContract.of(setup -> {
                        LruCache cache = emptyCache.apply(setup.capacity());
                        Lru<Object, Object> lru = cache.getNativeCache();
                        Random turns = new Random(1);
                        Supplier<ExecutorService> next = () -> threads.get(turns.nextInt(threads.size()));
                        Consumer<Runnable> inTurn =
                                call -> Background.resultOf(next.get().submit(call));
                        return CacheAdapter.of(
                                        key -> Background.resultOf(
                                                next.get().submit(() -> cache.get(key, ContractValue.class))),
                                        (key, value) -> inTurn.accept(() -> cache.put(key, value)),
                                        key -> inTurn.accept(() -> cache.evict(key)),
                                        lru::size,
                                        lru::oldestFirst)
                                .withClear(() -> inTurn.accept(cache::clear));
                    })
                    .randomSequences(20, 200)
                    .verify();
        } finally {
            threads.forEach(ExecutorService::shutdown);
        }
    }

    private static String seenByOthers(Cache codes) {
        return Background.start(() -> codes.get("ann", String.class)).result();
    }
}
