package dev.lru.benchmarks;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.springframework.util.Assert;

/** Generated traffic that tells caches apart. The figures are counts, so the machine does not matter. */
final class Patterns {

    private static final int CAPACITY = 10_000;
    private static final int SEEDS = 40;
    /** Keeps the keys of one seed or phase apart from the next one's. */
    private static final long APART = 1_000_000;

    private static final int PAGES = 200;
    private static final int CALLERS = 200;
    private static final Duration SLOW_LOAD = Duration.ofMillis(500);

    private Patterns() {}

    /** The share of 5,000 hot keys, read five times each, that outlasts a batch of 100,000 others. */
    static double batch(Provider provider) {
        int hot = CAPACITY / 2;
        try (Replay replay = new Replay(provider, CAPACITY)) {
            replay.hitPercent(LongStream.range(0, 5 * hot).map(i -> i % hot));
            replay.hitPercent(LongStream.range(hot, hot + 100_000));
            return 100.0 * replay.countHeld(LongStream.range(0, hot)) / hot;
        }
    }

    /** The share of the cached hot pages that outlasts a scan of all the pages. */
    static double scan(Provider provider, int capacity) {
        return meanOfSeeds(provider, capacity, SEEDS, (replay, first) -> {
            replay.hitPercent(skewed(first, PAGES).limit(10 * PAGES));
            long[] hot = LongStream.range(first, first + capacity / 2)
                    .filter(key -> replay.countHeld(LongStream.of(key)) == 1)
                    .toArray();
            replay.hitPercent(LongStream.range(first, first + PAGES));
            return 100.0 * replay.countHeld(Arrays.stream(hot)) / hot.length;
        });
    }

    /** The hit rate of 20 rounds over twice as many keys as fit. */
    static double loop(Provider provider) {
        try (Replay replay = new Replay(provider, CAPACITY)) {
            return replay.hitPercent(LongStream.range(0, 40 * CAPACITY).map(i -> i % (2 * CAPACITY)));
        }
    }

    /** The hit rate from 20 to 25 capacities of requests after all the keys have changed. */
    static double shift(Provider provider, int capacity) {
        return meanOfSeeds(provider, capacity, Math.max(1, SEEDS * 100 / capacity), (replay, first) -> {
            replay.hitPercent(skewed(first, 10 * capacity).limit(60L * capacity));
            long[] shifted = skewed(first + APART / 2, 10 * capacity)
                    .limit(25L * capacity)
                    .toArray();
            replay.hitPercent(Arrays.stream(shifted, 0, 20 * capacity));
            return replay.hitPercent(Arrays.stream(shifted, 20 * capacity, shifted.length));
        });
    }

    /** The loads that are made when many callers miss one key together. */
    static double loadsOfCrowd(Provider provider, boolean sync) {
        Features features = new Application(provider, CAPACITY, Bound.ENTRIES)
                .with(Features.class)
                .reuse(context -> {})
                .getBean(Features.class);
        BiFunction<Long, Runnable, String> method = sync ? features::suppliedSync : features::supplied;
        // The first call loads classes, which would hold the crowd up.
        method.apply(0L, () -> {});
        AtomicInteger loads = new AtomicInteger();
        CyclicBarrier together = new CyclicBarrier(CALLERS);
        Callable<String> caller = () -> {
            together.await();
            return method.apply(1L, () -> {
                loads.incrementAndGet();
                Threads.sleep(SLOW_LOAD);
            });
        };
        List<String> results = Threads.runAll(Executors.newCachedThreadPool(), CALLERS, caller);
        Assert.state(results.stream().allMatch(Catalogue.VALUE::equals), "A caller got a wrong value");
        return loads.get();
    }

    private static double meanOfSeeds(
            Provider provider, int capacity, int seeds, BiFunction<Replay, Long, Double> fromFirstKey) {
        try (Replay replay = new Replay(provider, capacity)) {
            return LongStream.range(0, seeds)
                    .mapToDouble(seed -> {
                        replay.clear();
                        return fromFirstKey.apply(replay, seed * APART);
                    })
                    // A seed may leave no hot page to count.
                    .filter(Double::isFinite)
                    .average()
                    .orElseThrow();
        }
    }

    /** Keys from the first one up, with a chance that falls as one over the rank. The first key is also the seed. */
    private static LongStream skewed(long first, int keys) {
        return new SplittableRandom(first).doubles().mapToLong(draw -> first + (long) Math.pow(keys, draw) - 1);
    }
}
