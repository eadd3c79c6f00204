package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Setup.Advice;
import dev.lru.freshness.Setup.Backend;
import dev.lru.freshness.Setup.Route;
import dev.lru.verify.Verdicts;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Threads update, evict, put, read and roll back at random. Whenever they rest, the cache equals the table. */
class StressTest extends SharedApps {

    private static final int ROUNDS = 40;
    private static final int THREADS = 4;
    private static final int STEPS = 6;
    private static final String UNDONE = "undone";

    static Stream<Setup> setups() {
        return Setup.bothRoutesAndOrders(Backend.JDBC, Backend.JPA);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void everyCachedValueEndsEqualToItsRow(Setup setup) throws Exception {
        stress(app(setup));
    }

    static Stream<Setup> checkingSetups() {
        return Stream.of(
                new Setup(Route.SHORTCUT, Advice.CACHE_OUTSIDE, Backend.JPA, List.of("lru.defaults.verify=100%")),
                new Setup(Route.SPRING, Advice.CACHE_INSIDE, Backend.JDBC, List.of("lru.defaults.verify=100%")));
    }

    @ParameterizedTest
    @MethodSource("checkingSetups")
    void checkingEveryHitRaisesNoAlarm(Setup setup) throws Exception {
        stress(app(setup));

        Verdicts.assertNoAlarm(app(setup).context, ROUNDS / 4);
    }

    private static void stress(App app) throws Exception {
        int compared = 0;
        for (int round = 0; round < ROUNDS; round++) {
            CyclicBarrier start = new CyclicBarrier(THREADS);
            List<CompletableFuture<Object>> threads = IntStream.range(round * THREADS, (round + 1) * THREADS)
                    .mapToObj(seed -> Work.start(() -> {
                        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
                        start.await();
                        for (int step = 0; step < STEPS; step++) {
                            act(app, random, "seed " + seed + " step " + step);
                        }
                        return null;
                    }))
                    .toList();
            for (CompletableFuture<Object> thread : threads) {
                Work.result(thread);
            }

            for (Object id : app.lru.oldestFirst()) {
                assertThat(app.lru.peek(id))
                        .as("row %s after round %d", id, round)
                        .isEqualTo(Database.read((Integer) id));
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(ROUNDS / 4);
    }

    private static void act(App app, Random random, String name) throws Exception {
        int id = 1 + random.nextInt(Database.ROWS);
        TransactionalMethods methods = app.transactional;
        Callable<String> read = () -> slowly(app.row(id));
        Callable<String> rename = () -> slowly(app.rename(id, name));
        switch (random.nextInt(12)) {
            case 0 -> methods.evict(id, rename);
            case 1 -> methods.evictEarly(id, rename);
            case 2 -> methods.put(id, rename);
            case 3 -> app.commit(status -> slowly(methods.put(id, rename)));
            case 4 -> app.rollBack(status -> slowly(methods.put(id, () -> app.rename(id, UNDONE))));
            case 5 ->
                app.rollBack(status -> {
                    app.update(id, UNDONE);
                    assertThat(slowly(app.find(id))).isEqualTo(UNDONE);
                });
            case 6 ->
                app.commit(App.repeatableRead(), status -> {
                    slowly(app.row(1));
                    assertThat(slowly(methods.find(id, read))).isNotEqualTo(UNDONE);
                });
            case 7 -> assertThat(methods.findReadOnly(id, read)).isNotEqualTo(UNDONE);
            case 8 -> assertThat(methods.findSync(id, read)).isNotEqualTo(UNDONE);
            case 9 -> assertThat(app.methods.sync(id, read)).isNotEqualTo(UNDONE);
            default -> assertThat(app.methods.plain(id, read)).isNotEqualTo(UNDONE);
        }
    }

    /** Lets other threads in between a step and what follows from it. */
    private static String slowly(String value) {
        LockSupport.parkNanos(100_000);
        return value;
    }
}
