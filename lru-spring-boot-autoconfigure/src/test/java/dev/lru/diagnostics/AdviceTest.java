package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.diagnostics.Advice.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdviceTest {

    /** With 24 popular pages and a few strays, these capacities lie near each of the thresholds. */
    @ParameterizedTest
    @ValueSource(ints = {8, 16, 25, 32, 64, 128})
    void afterAResizeItWaitsAndThenHoldsSteady(int capacity) {
        for (int seed = 0; seed < 10; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Watched cache = Watched.withCapacity(8);
            visitPages(cache, 1_500, random);
            cache.lru.resize(capacity);
            List<Integer> advised = new ArrayList<>();

            for (int look = 0; look < 150; look++) {
                visitPages(cache, 15, random);
                Analysis analysis = cache.analysis();
                Curve.Point point = analysis.advice().point();
                if (point == null) {
                    assertThat(advised).as("advice that was taken back").isEmpty();
                    continue;
                }
                assertThat(analysis.curve().lookups()).isGreaterThanOrEqualTo(200);
                assertThat(point.hitRate()).isLessThan(1);
                if (advised.isEmpty()
                        || advised.get(advised.size() - 1) != point.bound().capacity()) {
                    advised.add(point.bound().capacity());
                }
            }

            assertThat(advised).as("seed %d", seed).hasSizeBetween(1, 2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "91, 91, 94, 100",
        "94, 95, 96, 200",
        "91, 98, 99, 400",
        "91, 91, 99, 100",
    })
    void eachPartOfTheAdvisedRoomPaysForItself(int doubled, int fourfold, int eightfold, int advised) {
        Advice advice = new Adviser().advise(curve(100_000, 80, 90, doubled, fourfold, eightfold), 100, 1);

        assertThat(advice.point().bound().capacity()).isEqualTo(advised);
    }

    @Test
    void adviceToGrowEndsWithItsGainHoweverFewTheSamples() {
        Adviser adviser = new Adviser();
        assertThat(adviser.advise(curve(300, 40, 50, 99, 99, 99), 100, 1).verdict())
                .isEqualTo(Verdict.GROW);

        assertThat(adviser.advise(curve(300, 80, 91, 91.5, 92, 92), 100, 1).verdict())
                .isEqualTo(Verdict.KEEP);
    }

    private static Curve curve(int lookups, double... percents) {
        List<Curve.Point> points = new ArrayList<>();
        for (int i = 0; i < percents.length; i++) {
            points.add(new Curve.Point(new Bound(50 << i, Long.MAX_VALUE), percents[i] / 100));
        }
        return new Curve(lookups, lookups, percents[Curve.PRESENT] / 100, points);
    }

    @Test
    void itNeverPromisesEveryLookup() {
        Watched cache = Watched.withCapacity(20);
        cache.request(Traces.loop(30, 30));
        cache.lru.resetStats();
        cache.request(Traces.loop(9_000, 30));

        assertThat(cache.analysis().advice().reason())
                .isEqualTo(
                        "On the last 9,000 lookups, 2 times the room would raise the hit rate from about 0% to 99%.");
    }

    @Test
    void itFollowsARealChange() {
        Watched cache = Watched.withCapacity(100);
        cache.request(Traces.loop(2_000, 80));
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);

        cache.request(Traces.loop(1_000, 300));

        assertThat(cache.analysis().advice().point().bound().capacity()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 200})
    void itForgetsAScanOnceTheUsualTrafficIsBack(int visitsBefore) {
        SplittableRandom random = new SplittableRandom(1);
        Watched cache = Watched.withCapacity(32);
        visitPages(cache, 1_000 + visitsBefore, random);
        cache.request(Traces.neverRepeating(1_000));

        visitPages(cache, 500, random);

        Analysis analysis = cache.analysis();
        assertThat(analysis.curve().lookups()).isLessThan(900);
        assertThat(analysis.curve().hitRate()).isGreaterThan(0.8);
        assertThat(analysis.advice().reason())
                .startsWith("On the last " + analysis.curve().lookups() + " lookups, ");
    }

    @Test
    void aRunningScanDoesNotMakeItShrinkTheCache() {
        Watched cache = Watched.withCapacity(100);
        cache.request(Traces.loop(5_000, 80));

        cache.request(Traces.neverRepeating(5_000));

        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void trafficThatKeepsAlternatingIsJudgedAsAWhole() {
        Watched cache = Watched.withCapacity(50);

        cache.request(Traces.mix(Traces.loop(50_000, 40), Traces.neverRepeating(50_000), 1_000));

        assertThat(cache.analysis().curve().lookups()).isGreaterThan(80_000);
    }

    @Test
    void aCacheThatHasOnlyJustFilledIsNotToldToShrink() {
        Watched cache = Watched.withCapacity(10_000);
        cache.request(Traces.loop(8_000, 8_000));

        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void aKeepRecentCacheHasMissCausesButNoCurve() {
        Watched cache = new Watched(builder -> builder.capacity(200).keepRecentShare(0.1));
        cache.request(Traces.loop(8_000, 400));

        Analysis analysis = cache.analysis();

        assertThat(analysis.curve().points()).isEmpty();
        assertThat(analysis.curve().hitRate()).isEqualTo(analysis.stats().hitRate());
        assertThat(analysis.advice().verdict()).isEqualTo(Verdict.NO_CURVE);
        assertThat(analysis.advice().point()).isNull();
        assertThat(analysis.missCauses().capacity())
                .isGreaterThan(analysis.missCauses().firstTime());
    }

    private static void visitPages(Watched cache, int visits, SplittableRandom random) {
        for (int visit = 0; visit < visits; visit++) {
            int first = random.nextInt(random.nextInt(25) == 0 ? 199 : 24);
            cache.request(first);
            if (random.nextBoolean()) {
                cache.request(first + 1);
            }
        }
    }
}
