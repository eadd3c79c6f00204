package dev.lru.freshness.shop;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;

/** Spring's {@code Cache} in the application's own hands: as a plain store, and for caching by hand. */
class DirectCallTest {

    private static final String PLAIN = "counters";

    /** With {@code transactional=true} and {@code false}. */
    private static final String HELD = "held";

    private static final String IMMEDIATE = "immediate";

    private final Shop shop = Shop.fresh();

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, Shop.NAMES, HELD, IMMEDIATE})
    void ofEightOpenTransactionsOneWinsPutIfAbsent(String name) throws Exception {
        Cache cache = shop.cache(name);
        CyclicBarrier together = new CyclicBarrier(8);
        Queue<Object> winners = new ConcurrentLinkedQueue<>();
        Queue<Object> seen = new ConcurrentLinkedQueue<>();

        shop.requests(
                8,
                client -> () -> shop.commit(() -> {
                    Work.pass(together);
                    Cache.ValueWrapper present = cache.putIfAbsent("code", client);
                    (present == null ? winners : seen).add(present == null ? client : present.get());
                    Work.pass(together);
                }));

        assertThat(winners).hasSize(1);
        assertThat(seen).hasSize(7).containsOnly(winners.peek());
        assertThat(shop.cached(name, "code")).isEqualTo(winners.peek());
    }

    @ParameterizedTest
    @ValueSource(strings = {Shop.NAMES, HELD})
    void aWinnerKeepsTheKeyUntilItEvictsItOrRollsBack(String name) throws Exception {
        Cache cache = shop.cache(name);
        Shop.Body loses = () -> assertThat(cache.putIfAbsent("job", "second")).isNotNull();

        shop.request(() -> shop.rollBack(() -> {
            assertThat(cache.putIfAbsent("job", "begun")).isNull();
            shop.request(loses);
            cache.put("job", "done");
            shop.request(loses);
            assertThat(cache.putIfAbsent("job", "again").get()).isEqualTo("done");
            assertThat(cache.putIfAbsent("released", "first")).isNull();
            cache.evict("released");
            shop.request(
                    () -> assertThat(cache.putIfAbsent("released", "second")).isNull());
        }));

        assertThat(cache.putIfAbsent("job", "third")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, IMMEDIATE})
    void aCounterOfFailedLoginsCountsThoughEachAttemptRollsBack(String name) throws Exception {
        Cache cache = shop.cache(name);
        for (int attempt = 1; attempt <= 3; attempt++) {
            int expected = attempt;
            shop.request(() -> shop.rollBack(() -> {
                cache.put("ann", requireNonNullElse(cache.get("ann", Integer.class), 0) + 1);
                cache.putIfAbsent("first", expected);
                assertThat(shop.cached(name, "ann")).isEqualTo(expected);
            }));
        }

        assertThat(shop.cached(name, "ann")).isEqualTo(3);
        assertThat(shop.cached(name, "first")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, IMMEDIATE})
    void aCodeThatReplacesAnEvictedOneOutlastsTheRollback(String name) throws Exception {
        Cache cache = shop.cache(name);
        shop.request(() -> shop.rollBack(() -> {
            cache.clear();
            cache.evict("code");
            assertThat(cache.get("code")).isNull();
            cache.put("code", "new");
            assertThat(cache.get("code", String.class)).isEqualTo("new");
        }));

        assertThat(shop.cached(name, "code")).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {Shop.NAMES, Shop.STANDARD, HELD})
    void inAnyOtherCacheAPutWaitsForTheCommit(String name) throws Exception {
        Cache cache = shop.cache(name);
        for (boolean commits : new boolean[] {false, true}) {
            shop.request(() -> Shop.run(shop.template("transactionManager"), commits, () -> {
                cache.put(1, "put");
                cache.putIfAbsent(2, "put");
                assertThat(Stream.of(1, 2).map(key -> cache.get(key, String.class)))
                        .containsOnly("put");
                assertThat(Stream.of(1, 2).map(key -> shop.cached(name, key))).containsOnlyNulls();
            }));

            assertThat(Stream.of(1, 2).map(key -> shop.cached(name, key))).containsOnly(commits ? "put" : null);
        }
    }

    @ParameterizedTest
    @CsvSource({PLAIN + ",loaded", HELD + ",", IMMEDIATE + ",loaded"})
    void aLoadOutlastsARollbackOnlyIfTheCacheIsNotTransactional(String name, String expected) throws Exception {
        shop.request(() -> shop.rollBack(() -> shop.cache(name).get(1, () -> "loaded")));

        assertThat(shop.cached(name, 1)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {Shop.NAMES, HELD})
    void aPutAfterAMissLosesToSomebodyElsesEvict(String name) throws Exception {
        Cache cache = shop.cache(name);
        for (Shop.Body evict : List.<Shop.Body>of(() -> cache.evict(1), cache::clear)) {
            shop.request(() -> {
                assertThat(cache.get(1)).isNull();
                assertThat(cache.get(2)).isNull();
                shop.request(evict);
                cache.put(1, "old");
            });

            assertThat(shop.cached(name, 1)).isNull();
        }
    }

    @Test
    void aPutAfterManyMissesInSeveralCachesStillLoses() throws Exception {
        List<Cache> caches = List.of(shop.cache(HELD), shop.cache(Shop.NAMES));
        Work.elsewhere(() -> {
            IntStream.range(0, 3_000).forEach(key -> caches.forEach(cache -> cache.get(key)));
            shop.request(() -> caches.forEach(cache -> cache.evict(1)));
            caches.forEach(cache -> List.of(1, 2).forEach(key -> cache.put(key, "loaded")));
            return null;
        });

        for (String name : List.of(HELD, Shop.NAMES)) {
            assertThat(shop.cached(name, 1)).isNull();
            assertThat(shop.cached(name, 2)).isEqualTo("loaded");
        }
    }

    @Test
    void aPutAfterAHitIsNotJudgedByAnEarlierMiss() throws Exception {
        Cache cache = shop.cache(HELD);
        shop.request(() -> {
            assertThat(cache.get("ann")).isNull();
            shop.request(() -> {
                cache.evict("ann");
                cache.put("ann", 1);
            });
            cache.put("ann", cache.get("ann", Integer.class) + 1);
        });

        assertThat(shop.cached(HELD, "ann")).isEqualTo(2);
    }

    @Test
    void aPutOutlastsTheEvictsOfItsOwnRequest() throws Exception {
        Cache cache = shop.cache(HELD);
        shop.request(() -> {
            assertThat(cache.get(1)).isNull();
            cache.clear();
            cache.put(1, "after a miss");
            cache.evict(2);
            shop.commit(() -> cache.put(2, "in a transaction"));
        });

        assertThat(shop.cached(HELD, 1)).isEqualTo("after a miss");
        assertThat(shop.cached(HELD, 2)).isEqualTo("in a transaction");
    }

    @Test
    void aPutIsNotJudgedByAMissInTheThreadsEarlierRequest() throws Exception {
        Cache cache = shop.cache(HELD);
        Set<Thread> missed = ConcurrentHashMap.newKeySet();
        // Until a request comes to a thread that has missed before.
        for (AtomicBoolean put = new AtomicBoolean(); !put.get(); ) {
            cache.evict("code");
            shop.request(() -> {
                if (missed.add(Thread.currentThread())) {
                    cache.get("code");
                } else {
                    cache.put("code", "new");
                    put.set(true);
                }
            });
        }

        assertThat(shop.cached(HELD, "code")).isEqualTo("new");
    }

    @Test
    void anEvictBeatsALoadThroughADecoratorOrCacheResult() throws Exception {
        Callable<String> overtaken = () -> {
            shop.request(() -> {
                shop.cache(Shop.NAMES).clear();
                shop.products.removeStandard(3);
            });
            return "old";
        };
        shop.request(() -> shop.names.findDecorated(1, overtaken));
        assertThat(shop.cached(Shop.NAMES, 1)).isNull();
        shop.request(() -> shop.names.findDeferring(2, overtaken));
        assertThat(shop.cached(Shop.NAMES, 2)).isNull();
        shop.request(() -> shop.products.standard(3, overtaken));
        assertThat(shop.cached(Shop.STANDARD, 3)).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoadThroughADecoratorOrCacheResultWaitsForTheCommit(boolean commits) throws Exception {
        Supplier<List<Object>> cached = () ->
                Arrays.asList(shop.cached(Shop.NAMES, 1), shop.cached(Shop.NAMES, 2), shop.cached(Shop.STANDARD, 3));
        shop.request(() -> Shop.run(shop.template("transactionManager"), commits, () -> {
            shop.names.findDecorated(1, () -> "loaded");
            shop.names.findDeferring(2, () -> "loaded");
            shop.products.standard(3, () -> "loaded");
            assertThat(cached.get()).containsOnlyNulls();
        }));

        assertThat(cached.get()).containsOnly(commits ? "loaded" : null);
    }
}
