package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lru.core.LruBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each point of the curve against a real cache of that bound, given the same traffic. */
class CurveAccuracyTest {

    private static final int REQUESTS = 50_000;
    private static final double TWO_POINTS = 0.02;

    @ParameterizedTest
    @CsvSource({"web12,200", "web12,3000", "web07,200", "web07,16384"})
    void realTraffic(String trace, int capacity) throws IOException {
        assertAccurate(capacity, Traces.real(trace));
    }

    static Stream<Arguments> generatedTraffic() {
        long[] skewed = Traces.zipf(REQUESTS, 50_000, 0.9, 1);
        long[] shortSkewed = Traces.zipf(REQUESTS / 2, 5_000, 0.8, 2);
        return Stream.of(
                arguments(200, named("Zipf", skewed)),
                arguments(4_000, named("Zipf", skewed)),
                arguments(500, named("uniform", Traces.zipf(REQUESTS, 3_000, 0, 3))),
                arguments(300, named("drift", Traces.drift(REQUESTS, 400, 4))),
                arguments(200, named("a loop just over the capacity", Traces.loop(REQUESTS, 210))),
                arguments(200, named("a loop just under twice it", Traces.loop(REQUESTS, 380))),
                arguments(2_000, named("a loop just over half of it", Traces.loop(REQUESTS, 1_020))),
                arguments(2_000, named("a loop of 7 times it", Traces.loop(REQUESTS, 14_000))),
                arguments(400, named("scans", Traces.mix(shortSkewed, Traces.neverRepeating(REQUESTS / 2), 1_000))),
                arguments(400, named("Zipf in a loop", Traces.mix(shortSkewed, Traces.loop(REQUESTS / 2, 700), 1))));
    }

    @ParameterizedTest
    @MethodSource
    void generatedTraffic(int capacity, long[] trace) {
        assertAccurate(capacity, trace);
    }

    static Stream<Arguments> mixedWeights() {
        LongUnaryOperator logNormal = key -> (long) (1_000 * Math.exp(1.2 * new SplittableRandom(key).nextGaussian()));
        LongUnaryOperator popularAreLight = key -> key < 1_500 ? 200 : 5_000;
        return Stream.of(arguments(named("log-normal", logNormal)), arguments(named("by rank", popularAreLight)));
    }

    @ParameterizedTest
    @MethodSource
    void mixedWeights(LongUnaryOperator weights) {
        long[] trace = Traces.zipf(REQUESTS, 20_000, 0.9, 5);
        assertAccurate(
                scale -> new Watched(builder -> builder.maxWeight((long) (scale * 1_000_000))
                        .weigher((key, value) -> weights.applyAsLong((Long) key))),
                trace,
                Watched::request);
    }

    @Test
    void bothBoundsAtOnce() {
        assertAccurate(
                scale -> new Watched(builder -> builder.capacity((int) (scale * 400))
                        .maxWeight((long) (scale * 40_000))
                        .weigher((key, value) -> (Long) key < 1_000 ? 20 : 160)),
                Traces.zipf(REQUESTS, 20_000, 0.9, 6),
                Watched::request);
    }

    @Test
    void oneRequestInTenInvalidatesItsKey() {
        assertAccurate(
                scale -> Watched.withCapacity((int) (scale * 400)),
                Traces.zipf(REQUESTS, 20_000, 0.9, 7),
                (cache, key) -> {
                    cache.request(key);
                    if ((cache.lru.stats().hits() + cache.lru.stats().misses()) % 10 == 0) {
                        cache.lru.remove(key);
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 600})
    void entriesExpireAfterAccess(int seconds) {
        assertThat(errorsWhenTimed(builder -> builder.expireAfterAccess(Duration.ofSeconds(seconds))))
                .allSatisfy(error -> assertThat(error).isCloseTo(0, within(TWO_POINTS)));
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 600})
    void withALifetimeAfterWriteTheCurvePromisesTooLittleRatherThanTooMuch(int seconds) {
        assertThat(errorsWhenTimed(builder -> builder.expireAfterWrite(Duration.ofSeconds(seconds))))
                .allSatisfy(error -> assertThat(error).isBetween(-0.03, 0.005));
    }

    private static List<Double> errorsWhenTimed(UnaryOperator<LruBuilder<Object, Object>> lifetime) {
        return errors(
                scale -> new Watched(builder -> lifetime.apply(builder).capacity((int) (scale * 400))),
                Traces.zipf(REQUESTS, 20_000, 0.9, 8),
                (cache, key) -> {
                    cache.advance(Duration.ofMillis(30));
                    cache.request(key);
                });
    }

    private static void assertAccurate(int capacity, long[] trace) {
        assertAccurate(scale -> Watched.withCapacity((int) (scale * capacity)), trace, Watched::request);
    }

    private static void assertAccurate(
            DoubleFunction<Watched> cacheAtScale, long[] trace, BiConsumer<Watched, Long> request) {
        assertThat(errors(cacheAtScale, trace, request))
                .allSatisfy(error -> assertThat(error).isCloseTo(0, within(TWO_POINTS)));
    }

    /** For each point, the hit rate on the curve less that of a cache with its bound, on the same lookups. */
    private static List<Double> errors(
            DoubleFunction<Watched> cacheAtScale, long[] trace, BiConsumer<Watched, Long> request) {
        Watched watched = cacheAtScale.apply(1);
        Arrays.stream(trace).forEach(key -> request.accept(watched, key));
        Curve curve = watched.diagnostics.curve();
        List<Double> errors = new ArrayList<>();
        for (double scale : Curve.SCALES) {
            Watched cache = cacheAtScale.apply(scale);
            for (int i = 0; i < trace.length; i++) {
                if (trace.length - i == curve.lookups()) {
                    cache.lru.resetStats();
                }
                request.accept(cache, trace[i]);
            }
            errors.add(curve.points().get(errors.size()).hitRate()
                    - cache.lru.stats().hitRate());
        }
        assertThat(errors.get(Curve.PRESENT)).isZero();
        return errors;
    }
}
