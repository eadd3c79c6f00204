package dev.lru.budget;

import static dev.lru.budget.Caches.KB;
import static dev.lru.budget.Caches.MB;
import static dev.lru.budget.Caches.fill;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.budget.Share.Reason;
import dev.lru.core.Lru;
import dev.lru.core.internal.Bookkeeping;
import dev.lru.core.size.RetainedSize;
import dev.lru.diagnostics.Traces;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharingTest {

    private static final int REQUESTS = 40_000;
    private static final int BUDGET = 4 * MB;
    private static final int PIECES = 256;
    private static final byte[] VALUE = new byte[4 * KB];

    private record Source(long[] keys, byte[] value, long loadMillis) {}

    @AutoClose
    private final Caches caches = Caches.sharing(BUDGET);

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void thereIsNoEntryLimit() {
        Lru<Object, Object> cache = caches.add();

        fill(cache, 20_000, 8);

        assertThat(cache.size()).isEqualTo(20_000);
        assertThat(caches.share(cache).reason()).isEqualTo(Reason.FITS);
        assertThat(caches.diagnostics.watch(cache).analyze().advice().reason()).contains("room for all");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aMixCostsWithinATenthOfTheBestFixedSplit(int seed) {
        List<Source> mix = mix(seed);
        List<long[]> millisByPieces =
                mix.stream().map(SharingTest::millisByPieces).toList();
        long best = bestSplit(millisByPieces);
        long even = millisByPieces.stream()
                .mapToLong(millis -> millis[PIECES / mix.size()])
                .sum();
        assertThat((double) even / best).as("a mix where the split matters").isGreaterThan(1.15);

        replay(mix, caches, 1);

        assertThat(caches.nanos / 1e6 / best).isBetween(0.9, 1.1);
        assertThat(caches.budget.used()).isLessThanOrEqualTo(BUDGET);
    }

    @Test
    void aReplayIsRepeatable() {
        List<Source> mix = mix(4);
        try (Caches again = Caches.sharing(BUDGET)) {
            replay(mix, caches, 0.1);
            replay(mix, again, 0.1);

            assertThat(again.nanos).isEqualTo(caches.nanos);
            assertThat(again.all.stream().map(Lru::oldestFirst).toList())
                    .isEqualTo(caches.all.stream().map(Lru::oldestFirst).toList());
        }
    }

    @Test
    void roomGoesToTheSlowerLoadsButNobodyStarves() {
        Lru<Object, Object> slow = caches.add();
        Lru<Object, Object> quick = caches.add();

        for (int i = 0; i < 15_000; i++) {
            caches.request(slow, random.nextInt(2_000), VALUE, 100);
            caches.request(quick, random.nextInt(2_000), VALUE, 1);
        }

        assertThat(caches.share(slow).reason()).isEqualTo(Reason.SAVES_TIME);
        assertThat(caches.share(slow).used()).isGreaterThan(3 * MB);
        assertThat(caches.share(quick).reason()).isEqualTo(Reason.MINIMUM);
        assertThat(caches.share(quick).used()).isGreaterThan(BUDGET / 2 / 8 - 16 * KB);
    }

    @Test
    void aCacheWhoseLoadsAreNotSeenCountsAsTypical() {
        Lru<Object, Object> byHand = caches.add();
        Lru<Object, Object> timed = caches.add();

        for (int i = 0; i < 15_000; i++) {
            Long key = (long) random.nextInt(700);
            if (byHand.get(key) == null) {
                byHand.put(key, VALUE);
            }
            caches.request(timed, random.nextInt(5_000), VALUE, 50);
        }

        assertThat(byHand.size()).isGreaterThan(650);
    }

    @Test
    void roomFollowsAChangeInTrafficAfterALongCalm() {
        Lru<Object, Object> day = caches.add();
        Lru<Object, Object> night = caches.add();
        for (int i = 0; i < 500_000; i++) {
            caches.request(day, random.nextInt(800), VALUE, 10);
        }

        for (int i = 0; i < 60_000; i++) {
            caches.request(night, i % 800, VALUE, 10);
        }

        assertThat(night.size()).isEqualTo(800);
    }

    /** Only one of the two loops fits, and either would do. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 0.1})
    void sharesSettleUnderSteadyTraffic(double keepRecent) {
        for (int i = 0; i < 4; i++) {
            caches.add(builder -> builder.keepRecentShare(keepRecent));
        }
        long[] skewed = Traces.zipf(60_000, 5_000, 0.9, 1);
        Set<List<Long>> seen = new HashSet<>();

        for (int i = 0; i < skewed.length; i++) {
            caches.request(caches.all.get(0), i % 600, VALUE, 10);
            caches.request(caches.all.get(1), i % 600, VALUE, 10);
            caches.request(caches.all.get(2), skewed[i], VALUE, 10);
            caches.request(caches.all.get(3), random.nextInt(3_000), VALUE, 10);
            if (i > 15_000 && i % 100 == 0) {
                seen.add(caches.all.stream()
                        .map(cache -> caches.share(cache).bytes())
                        .toList());
            }
        }

        assertThat(seen).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aCacheShrinksOnlyAsFastAsAnotherGrows() {
        Lru<Object, Object> small = caches.add();
        Lru<Object, Object> growing = caches.add();
        fill(small, 30_000, 16);

        for (int i = 0; i < 10_000; i++) {
            int before = small.size();
            caches.request(growing, random.nextInt(2_000), VALUE, 10);
            assertThat(before - small.size()).isLessThanOrEqualTo(512);
        }

        assertThat(small.size()).isLessThan(3_000);
    }

    private static List<Source> mix(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Source> mix = new ArrayList<>();
        for (long[] keys : List.of(
                Traces.zipf(REQUESTS, 10_000, 0.9, seed),
                Traces.zipf(REQUESTS, 3_000, 0.6, seed),
                Traces.zipf(REQUESTS / 4, 1_000, 0.8, seed),
                Traces.drift(REQUESTS, 300, seed),
                Traces.loop(REQUESTS, 700),
                Traces.neverRepeating(REQUESTS / 10))) {
            byte[] value = new byte[(int) (200 * Math.pow(30, random.nextDouble()))];
            mix.add(new Source(keys, value, (long) Math.pow(100, random.nextDouble())));
        }
        return mix;
    }

    private static void replay(List<Source> mix, Caches caches, double keepRecent) {
        mix.forEach(source -> caches.add(builder -> builder.keepRecentShare(keepRecent)));
        for (int step = 0; step < REQUESTS; step++) {
            for (int i = 0; i < mix.size(); i++) {
                Source source = mix.get(i);
                int every = REQUESTS / source.keys.length;
                if (step % every == 0) {
                    caches.request(caches.all.get(i), source.keys[step / every], source.value, source.loadMillis);
                }
            }
        }
    }

    /** The load time of an exact LRU of each size, from how many other keys came between two uses of a key. */
    private static long[] millisByPieces(Source source) {
        long weight = RetainedSize.of(0L, source.value) + Bookkeeping.ENTRY;
        long[] hits = new long[PIECES + 2];
        Map<Long, Integer> lastUses = new HashMap<>();
        BitSet latest = new BitSet();
        for (int now = 0; now < source.keys.length; now++) {
            Integer last = lastUses.put(source.keys[now], now);
            if (last != null) {
                long bytes = weight * latest.get(last, now).cardinality();
                hits[(int) Math.min(PIECES + 1, (bytes - 1) * PIECES / BUDGET + 1)]++;
                latest.clear(last);
            }
            latest.set(now);
        }
        Arrays.parallelPrefix(hits, Long::sum);
        return Arrays.stream(hits)
                .map(some -> (source.keys.length - some) * source.loadMillis)
                .toArray();
    }

    private static long bestSplit(List<long[]> millisByPieces) {
        long[] least = new long[PIECES + 1];
        for (long[] millis : millisByPieces) {
            for (int total = PIECES; total >= 0; total--) {
                long best = Long.MAX_VALUE;
                for (int own = 0; own <= total; own++) {
                    best = Math.min(best, least[total - own] + millis[own]);
                }
                least[total] = best;
            }
        }
        return least[PIECES];
    }
}
