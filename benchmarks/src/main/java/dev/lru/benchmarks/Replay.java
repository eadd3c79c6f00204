package dev.lru.benchmarks;

import dev.lru.test.TestClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** Requests on one thread, through an annotated method whose loads advance a test clock. The cache starts empty. */
final class Replay implements AutoCloseable {

    static final List<String> FIGURES = List.of("% hits", "load time", "% hits, times by key", "% hits, noisy times");

    private static final long TYPICAL_LOAD_NANOS = 1_000_000;
    private static final double SIGMA = 1.5;
    /** Its policy is partly random, and its hit rate on one trace may move by several points. */
    private static final int CAFFEINE_RUNS = 3;

    private final ConfigurableApplicationContext context;
    private final Features features;
    private final TestClock clock;
    private final Cache cache;

    Replay(Provider provider, int capacity) {
        context = new Application(provider, capacity, Bound.STRICT_ENTRIES)
                .with(Features.class)
                .with(TestClock.class)
                .start();
        features = context.getBean(Features.class);
        clock = context.getBean(TestClock.class);
        cache = context.getBean(CacheManager.class).getCache(Features.SUPPLIED);
    }

    static Score score(Provider provider, int capacity, long[] keys) {
        Score byKey = Score.median(Stream.generate(
                        () -> run(provider, capacity, keys, key -> logNormalNanos(new SplittableRandom(key))))
                .limit(provider == Provider.CAFFEINE ? CAFFEINE_RUNS : 1)
                .toList());
        if (provider != Provider.KEEP_RECENT) {
            // Load times change no other order.
            return Score.of(byKey.value(), byKey.value(1));
        }
        SplittableRandom noise = new SplittableRandom(1);
        return Score.of(
                run(provider, capacity, keys, key -> TYPICAL_LOAD_NANOS).value(),
                byKey.value(1),
                byKey.value(),
                run(provider, capacity, keys, key -> logNormalNanos(noise)).value());
    }

    /** Gives the hit rate and the seconds spent in loads. */
    private static Score run(Provider provider, int capacity, long[] keys, LongUnaryOperator loadNanos) {
        try (Replay replay = new Replay(provider, capacity)) {
            double hits = replay.hitPercent(Arrays.stream(keys), loadNanos);
            return Score.of(hits, replay.clock.nanoTime() / 1e9);
        }
    }

    private static long logNormalNanos(SplittableRandom random) {
        return (long) (TYPICAL_LOAD_NANOS * Math.exp(SIGMA * random.nextGaussian()));
    }

    /** Makes the requests, with equal load times. */
    double hitPercent(LongStream keys) {
        return hitPercent(keys, key -> TYPICAL_LOAD_NANOS);
    }

    private double hitPercent(LongStream keys, LongUnaryOperator loadNanos) {
        Catalogue.takeLoaded();
        return keys.mapToInt(key -> {
                    features.supplied(key, () -> clock.advance(Duration.ofNanos(loadNanos.applyAsLong(key))));
                    return Catalogue.takeLoaded() ? 0 : 100;
                })
                .average()
                .orElseThrow();
    }

    /** Loads nothing, and so evicts nothing. */
    long countHeld(LongStream keys) {
        return keys.filter(key -> cache.get(key) != null).count();
    }

    void clear() {
        cache.clear();
    }

    @Override
    public void close() {
        context.close();
    }
}
