package dev.lru.budget;

import static dev.lru.budget.Caches.KB;
import static dev.lru.budget.Caches.MB;
import static dev.lru.budget.Caches.fill;
import static dev.lru.budget.Caches.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.lru.core.Lru;
import dev.lru.core.RemovalCause;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Write;
import dev.lru.diagnostics.Advice;
import dev.lru.diagnostics.Analysis;
import dev.lru.diagnostics.Curve;
import dev.lru.diagnostics.Traces;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CeilingTest {

    /** The diagnostics may have grown since the last write. */
    private static final long MOST_USED = 4 * MB + 64 * KB;

    @AutoClose
    private final Caches caches = Caches.underCeiling(4 * MB);

    @Test
    void smallValuesStopAtTheDefaultCapacity() {
        Lru<Object, Object> cache = caches.add();

        fill(cache, 10_001, 100);

        assertThat(cache.size()).isEqualTo(10_000);
        assertThat(cache.weight()).isEqualTo(10_000);
        assertThat(cause(cache, 0)).isEqualTo(RemovalReason.CAPACITY);
    }

    @Test
    void largeValuesLeaveForMemory() {
        Set<RemovalCause> heard = new HashSet<>();
        Lru<Object, Object> cache =
                caches.add(builder -> builder.removalListener((key, value, cause) -> heard.add(cause)));

        fill(cache, 200, 50 * KB);

        assertThat(cache.size()).isBetween(78, 81);
        assertThat(cache.stats().evictions()).isEqualTo(200 - cache.size());
        assertThat(cause(cache, 0)).isEqualTo(RemovalReason.MEMORY);
        assertThat(heard).containsExactly(RemovalCause.WEIGHT);
    }

    @Test
    void whateverHappensEachCacheHoldsItsNewestKeysAndAllFit() {
        SplittableRandom random = new SplittableRandom(1);
        List<Lru<Object, Object>> three = List.of(caches.add(), caches.add(), caches.add());
        List<Set<Object>> orders = List.of(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        int[] sizes = {10, 5 * KB, 40 * KB, MB};
        for (int step = 0; step < 10_000; step++) {
            int which = random.nextInt(3);
            Lru<Object, Object> cache = three.get(which);
            Set<Object> order = orders.get(which);
            Integer key = random.nextInt(300);
            int action = random.nextInt(1_000);
            if (action == 0) {
                cache.clear();
                order.clear();
            } else if (action < 50) {
                cache.remove(key);
                order.remove(key);
            } else if (action >= 500 || cache.get(key) != null) {
                if (action >= 500) {
                    cache.put(key, value(sizes[action > 995 ? 3 : action % 3]));
                }
                order.remove(key);
                order.add(key);
            }
            List<Object> expected = new ArrayList<>(order);
            assertThat(cache.oldestFirst())
                    .isEqualTo(expected.subList(expected.size() - cache.size(), expected.size()));
            assertThat(caches.budget.used()).isLessThanOrEqualTo(MOST_USED);
        }
        assertThat(three)
                .allSatisfy(cache -> assertThat(cache.stats().evictions()).isPositive());
    }

    @Test
    void theLargestCacheGivesWayEvenWhenIdle() {
        Lru<Object, Object> codes = caches.add();
        Lru<Object, Object> idle = caches.add();
        Lru<Object, Object> busy = caches.add();
        fill(codes, 1_000, 20);
        fill(idle, 1_000, 10 * KB);

        fill(busy, 1_000, 10 * KB);

        assertThat(codes.size()).isEqualTo(1_000);
        assertThat(idle.size()).isCloseTo(busy.size(), withinPercentage(5)).isGreaterThan(170);
    }

    @Test
    void roomThatAClearFreesGoesToTheOthers() {
        Lru<Object, Object> first = caches.add();
        Lru<Object, Object> second = caches.add();
        fill(first, 100, 50 * KB);
        first.clear();
        fill(second, 100, 50 * KB);
        assertThat(second.size()).isGreaterThan(75);

        fill(first, 30, 50 * KB);

        assertThat(first.size() + second.size()).isBetween(75, 81);
    }

    @Test
    void aHugeValueIsKeptButEmptiesNoOtherCache() {
        List<Lru<Object, Object>> others = List.of(caches.add(), caches.add());
        others.forEach(other -> fill(other, 5_000, 300));
        Lru<Object, Object> cache = caches.add();

        fill(cache, 1, 2_900 * KB);

        assertThat(cache.size()).isOne();
        assertThat(others).allSatisfy(other -> assertThat(other.size()).isGreaterThan(1_000));
        assertThat(caches.budget.used()).isLessThanOrEqualTo(MOST_USED);
    }

    @Test
    void aValueThatCannotFitEvictsOnlyItsKeysOldValue() {
        Lru<Object, Object> cache = caches.add();
        fill(cache, 2, 10);

        cache.put(0L, value(3 * MB));

        assertThat(cache.oldestFirst()).containsExactly(1L);
        assertThat(cache.stats().refusals()).isOne();
        assertThat(cause(cache, 0)).isEqualTo(RemovalReason.OVERSIZED);
    }

    @Test
    void whatATransactionMayHoldBackIsBoundedByBytes() {
        Entries entries = Entries.of(caches.add());
        Write write = entries.prepare(Write.Kind.PUT, entries.key(1), new byte[50 * KB], null, Guard.NONE);

        assertThat(entries.fits(50, 50 * write.weight())).isTrue();
        assertThat(entries.fits(100, 100 * write.weight())).isFalse();
    }

    @Test
    void underKeepRecentTheCountedBytesDoNotChooseTheVictim() {
        Lru<Object, Object> budgeted = caches.add(builder -> builder.keepRecentShare(0.1));
        Lru<Object, Object> counted =
                caches.add(builder -> builder.keepRecentShare(0.1).capacity(10_000));
        List<byte[]> values = List.of(new byte[1], new byte[300]);

        for (long key : Traces.zipf(40_000, 100_000, 0.7, 1)) {
            caches.all.forEach(cache -> caches.request(cache, key, values.get((int) key % 2), 1));
        }

        assertThat(budgeted.stats().evictions()).isGreaterThan(10_000);
        assertThat(budgeted.oldestFirst()).isEqualTo(counted.oldestFirst());
    }

    @Test
    void anExpiredEntryGoesBeforeALiveOne() {
        Lru<Object, Object> cache =
                caches.add(builder -> builder.lifetime((key, value) -> key.equals(1L) ? Duration.ofSeconds(1) : null)
                        .staleIfError(Duration.ofHours(1)));
        fill(cache, 3, MB);
        caches.nanos += Duration.ofSeconds(2).toNanos();

        fill(cache, 1, MB);

        assertThat(cache.oldestFirst()).containsExactly(0L, 2L, 3L);
    }

    @Test
    void aCacheWithABoundOfItsOwnIsLeftAlone() {
        Lru<Object, Object> counted = caches.add(builder -> builder.capacity(10_000));
        Lru<Object, Object> weighed = caches.add(builder -> builder.maxWeight(20 * MB));
        Lru<Object, Object> resized = caches.add();
        fill(resized, 3, MB);
        resized.resize(500);

        caches.all.forEach(cache -> fill(cache, 10, MB));
        fill(caches.add(), 10, MB);

        assertThat(List.of(counted, weighed, resized)).allSatisfy(cache -> {
            assertThat(cache.stats().evictions()).isZero();
            assertThat(caches.budget.shareOf(cache)).isEmpty();
        });
        assertThat(resized.weight()).isEqualTo(13);
    }

    @Test
    void entriesFromBeforeItJoinedAreCounted() {
        Lru<Object, Object> cache = Lru.builder().build();
        fill(cache, 100, 50 * KB);
        caches.budget.add("warm", cache);

        fill(cache, 30, 50 * KB);

        assertThat(cache.size()).isBetween(78, 81);
    }

    @Test
    void aListenerMayWriteToAnotherCache() {
        Lru<Object, Object> overflow = caches.add();
        Lru<Object, Object> cache =
                caches.add(builder -> builder.removalListener((key, value, cause) -> overflow.put(key, value)));

        fill(cache, 500, 50 * KB);

        assertThat(List.of(cache.size(), overflow.size())).allMatch(size -> size > 35 && size < 45);
    }

    @Test
    void manyWritersEndWithinTheBudget() throws Exception {
        IntStream.range(0, 3).forEach(i -> caches.add());
        List<Callable<Object>> writers = IntStream.range(0, 6)
                .mapToObj(seed -> Executors.callable(() -> {
                    SplittableRandom random = new SplittableRandom(seed);
                    int[] sizes = {100, 3 * KB, 200 * KB};
                    for (int i = 0; i < 20_000; i++) {
                        caches.all
                                .get(random.nextInt(3))
                                .put(random.nextInt(5_000), value(sizes[i % 100 == 0 ? 2 : i % 2]));
                    }
                }))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> writer : threads.invokeAll(writers, 1, TimeUnit.MINUTES)) {
                writer.get();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(caches.budget.used()).isBetween(3L * MB, 4L * MB + 256 * KB);
    }

    @Test
    void whereMemoryBindsTheCurveIsAboutBytes() {
        Lru<Object, Object> cache = caches.add();
        byte[] value = new byte[10 * KB];
        for (long key : Traces.loop(20_000, 1_000)) {
            caches.request(cache, key, value, 1);
        }

        Analysis analysis = caches.diagnostics.watch(cache).analyze();

        assertThat(analysis.curve().points())
                .map(Curve.Point::hitRate)
                .map(Math::round)
                .containsExactly(0L, 0L, 0L, 1L, 1L);
        assertThat(analysis.advice().verdict()).isEqualTo(Advice.Verdict.GROW);
        assertThat(analysis.advice().point().bound().maxWeight()).isBetween(12L * MB, 16L * MB);
        assertThat(analysis.advice().reason()).contains("raise lru.memory");
    }

    private RemovalReason cause(Lru<?, ?> cache, long key) {
        return caches.diagnostics
                .watch(cache)
                .lastRemoval(String.valueOf(key))
                .orElseThrow()
                .cause();
    }
}
