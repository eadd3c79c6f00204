package dev.lru.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lru.diagnostics.Traces;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the order gains, in hits and load time. */
class LearnedOrderTest {

    private static final KeepRecent TENTH = KeepRecent.share(0.1);

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource({"10000, false", "10000, true", "50, false", "50, true", "20, false", "20, true", "8, false"})
    void aBatchLeavesTheHotKeys(int capacity, boolean alreadyFull) {
        OrderedCache cache = new OrderedCache(TENTH, capacity);
        int hot = capacity / 2;
        if (alreadyFull) {
            hitRate(cache::request, trace(10 * capacity, i -> -skewed(10 * capacity)));
        }
        hitRate(cache::request, trace(5 * hot, i -> i % hot));

        hitRate(cache::request, trace(100_000, i -> hot + i));

        assertThat(shareHeld(cache, hot)).isGreaterThanOrEqualTo(0.9);
    }

    @Test
    void aBatchMayReadEachKeyTwiceAndPassOverTheHotKeys() {
        OrderedCache cache = new OrderedCache(TENTH, 1000);
        hitRate(cache::request, trace(2500, i -> i % 500));

        hitRate(cache::request, trace(20_000, i -> i % 5000 == 4999 ? i / 5000 : 500 + i / 2));

        assertThat(shareHeld(cache, 500)).isGreaterThanOrEqualTo(0.9);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 20, 50})
    void aScanOfEveryPageLeavesThePopularOnes(int capacity) {
        double held = 0;
        for (int round = 0; round < 20; round++) {
            OrderedCache cache = new OrderedCache(TENTH, capacity);
            hitRate(cache::request, trace(2000, i -> skewed(200) - 1));
            double before = shareHeld(cache, capacity / 2);

            hitRate(cache::request, trace(200, i -> i));

            held += shareHeld(cache, capacity / 2) / before / 20;
        }
        assertThat(held).isGreaterThan(0.85);
    }

    @Test
    void runsOfNewKeysThatAreThenReadStopCountingAsBatches() {
        long[] trace = trace(28_000, i -> i / 1400 * 700 + i % 700);

        assertThat(hitRateAfter(4200, TENTH, 1000, trace)).isGreaterThan(0.495);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 50, 2000})
    void learnsALoopOfTwiceTheCapacity(int capacity) {
        long[] trace = trace(Math.max(4000, 40 * capacity), i -> i % (2 * capacity));

        assertThat(hitRateAfter(0, TENTH, capacity, trace)).isGreaterThan(0.35);
    }

    @ParameterizedTest
    @CsvSource({"100, true", "100, false", "1000, true", "1000, false"})
    void followsAShiftOfTheHotKeys(int capacity, boolean skewed) {
        int shift = 60 * capacity;
        long[] trace = trace(
                shift + 25 * capacity,
                i -> (i < shift ? 0 : 1_000_000) + (skewed ? skewed(10 * capacity) : random.nextInt(capacity)));
        int settled = shift + 20 * capacity;

        assertThat(hitRateAfter(settled, TENTH, capacity, trace))
                .isGreaterThan(hitRateAfter(settled, KeepRecent.ALL, capacity, trace) - 0.02);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 20, 500})
    void isNeverHalfAPointBelowExactOrder(int capacity) {
        for (long[] trace : List.of(
                trace(30_000, i -> skewed(20 * capacity)),
                trace(30_000, i -> random.nextInt(2 * capacity)),
                trace(30_000, i -> i / 10 + (long) (capacity * random.nextExponential() / 3)),
                trace(30_000, i -> i / 2 - i % 2 * random.nextInt(1 + capacity / 2)))) {
            assertThat(hitRateAfter(0, TENTH, capacity, trace))
                    .isGreaterThan(hitRateAfter(0, KeepRecent.ALL, capacity, trace) - 0.005);
        }
    }

    @Test
    void noiseInEqualLoadTimesCostsUnderAPoint() {
        long[] trace = trace(50_000, i -> skewed(10_000));
        OrderedCache noisy = new OrderedCache(TENTH, 500);

        assertThat(hitRate(key -> noisy.request(key, 1, logNormal(random)), trace))
                .isGreaterThan(hitRateAfter(0, TENTH, 500, trace) - 0.01);
    }

    @Test
    void keepsTheKeysThatAreSlowToLoadEvenAfterAnUntimedPut() {
        OrderedCache cache = new OrderedCache(TENTH, 200);
        for (long key : trace(20_000, i -> random.nextInt(1000))) {
            cache.request(key, 1, key < 100 ? 50_000_000 : 1_000_000);
            cache.put(key, 1, EvictionOrder.UNTIMED);
        }
        assertThat(shareHeld(cache, 100)).isGreaterThan(0.95);
    }

    @Test
    void aKeyThatWasNeverTimedCountsAsTypical() {
        OrderedCache cache = new OrderedCache(TENTH, 300);
        for (long key : trace(30_000, i -> random.nextInt(1000))) {
            cache.request(key, 1, key < 100 ? EvictionOrder.UNTIMED : key < 200 ? 1_000_000_000 : 1_000_000);
        }
        // The slow keys leave 200 places for the 900 others.
        assertThat(shareHeld(cache, 100)).isBetween(0.12, 0.4);
    }

    @Test
    void keepsTheLightAmongKeysThatSaveTheSame() {
        OrderedCache cache = new OrderedCache(TENTH, 2000);
        for (long key : trace(20_000, i -> random.nextInt(1000))) {
            cache.request(key, key < 500 ? 1 : 20, 1_000_000);
        }
        assertThat(shareHeld(cache, 500)).isGreaterThan(0.9);
    }

    @Test
    void aSlowKeyThatIsNoLongerUsedGoesAtLast() {
        OrderedCache cache = new OrderedCache(TENTH, 20);
        cache.request(0, 1, 100_000_000);
        hitRate(key -> cache.request(key, 1, 1_000_000), trace(5000, i -> skewed(200)));

        assertThat(cache.contains(0)).isFalse();
    }

    @Test
    void keepsItsLeadThroughInvalidationsAndResizes() {
        long[] trace = trace(60_000, i -> skewed(20_000));
        double[] hitRates = new double[2];
        for (KeepRecent keepRecent : List.of(TENTH, KeepRecent.ALL)) {
            OrderedCache cache = new OrderedCache(keepRecent, 1000);
            for (int i = 0; i < trace.length; i++) {
                hitRates[keepRecent.isAll() ? 1 : 0] += cache.request(trace[i]) ? 1.0 / trace.length : 0;
                if (i % 20 == 0) {
                    cache.remove(trace[i / 2]);
                }
                if (i % 10_000 == 0) {
                    cache.resize(i % 20_000 == 0 ? 1000 : 250);
                    cache.compact();
                }
            }
        }
        assertThat(hitRates[0]).isGreaterThan(hitRates[1] + 0.04);
    }

    @Test
    void missesLessAndLoadsForLessTimeThanCaffeineOnRealTraffic() throws IOException {
        double missRatios = 1;
        double timeRatios = 1;
        Map<String, List<Integer>> cells =
                Map.of("web07", List.of(300, 3000), "web12", List.of(300, 1200), "orm-busy", List.of(1000, 4000));
        for (String name : cells.keySet()) {
            long[] trace = Traces.real(name);
            for (int capacity : cells.get(name)) {
                double hitRate = hitRateAfter(0, TENTH, capacity, trace);
                assertThat(hitRate).isGreaterThan(hitRateAfter(0, KeepRecent.ALL, capacity, trace));
                Cache<Long, Long> caffeine = Caffeine.newBuilder()
                        .executor(Runnable::run)
                        .maximumSize(capacity)
                        .build();
                long[] theirs = missed(key -> caffeine.asMap().putIfAbsent(key, key) != null, trace);
                OrderedCache timed = new OrderedCache(TENTH, capacity);
                long[] ours = missed(key -> timed.request(key, 1, loadNanosOf(key)), trace);
                missRatios *= (1 - hitRate) * trace.length / theirs.length;
                timeRatios *= (double) loadNanosOf(ours) / loadNanosOf(theirs);
            }
        }
        assertThat(Math.pow(missRatios, 1.0 / 6)).isLessThan(0.95);
        assertThat(Math.pow(timeRatios, 1.0 / 6)).isLessThan(0.8);
    }

    /** From 1 up, with a chance that falls as one over the key. */
    private long skewed(int keys) {
        return (long) Math.pow(keys, random.nextDouble());
    }

    private static long logNormal(SplittableRandom random) {
        return (long) (1e6 * Math.exp(1.5 * random.nextGaussian()));
    }

    private static long loadNanosOf(long key) {
        return logNormal(new SplittableRandom(key));
    }

    private static long loadNanosOf(long[] keys) {
        return Arrays.stream(keys).map(LearnedOrderTest::loadNanosOf).sum();
    }

    private static long[] trace(int requests, IntToLongFunction key) {
        return IntStream.range(0, requests).mapToLong(key).toArray();
    }

    private static long[] missed(LongPredicate request, long[] trace) {
        return Arrays.stream(trace).filter(request.negate()).toArray();
    }

    private static double hitRate(LongPredicate request, long[] trace) {
        return 1 - (double) missed(request, trace).length / trace.length;
    }

    private static double hitRateAfter(int requests, KeepRecent keepRecent, int capacity, long[] trace) {
        OrderedCache cache = new OrderedCache(keepRecent, capacity);
        hitRate(cache::request, Arrays.copyOf(trace, requests));
        return hitRate(cache::request, Arrays.copyOfRange(trace, requests, trace.length));
    }

    private static double shareHeld(OrderedCache cache, int keys) {
        return (double) LongStream.range(0, keys).filter(cache::contains).count() / keys;
    }
}
