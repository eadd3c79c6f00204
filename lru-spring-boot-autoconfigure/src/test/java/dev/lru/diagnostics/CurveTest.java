package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lru.diagnostics.Advice.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CurveTest {

    @Test
    void saysSoWhenThereIsTooLittleTraffic() {
        Watched cache = Watched.withCapacity(2);
        cache.request(1, 2, 1, 3, 2);

        assertThat(cache.curve()).isEmpty();
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.TOO_LITTLE_TRAFFIC);
    }

    @Test
    void isExactForASmallCache() {
        Watched cache = Watched.withCapacity(5);
        cache.request(Traces.loop(120, 12));

        assertThat(cache.curve()).containsExactly(0.0, 0.0, 0.0, 0.9, 0.9);
        assertThat(cache.analysis().curve().points())
                .map(point -> point.bound().capacity())
                .containsExactly(2, 5, 10, 20, 40);
    }

    @Test
    void theAdvisedCapacityKeepsItsPromise() {
        Watched cache = Watched.withCapacity(300);
        cache.request(Traces.zipf(60_000, 2_000, 0.7, 1));
        Advice advice = cache.analysis().advice();
        assertThat(advice.verdict()).isEqualTo(Verdict.GROW);

        cache.lru.resize(advice.point().bound().capacity());
        cache.lru.resetStats();
        cache.request(Traces.zipf(60_000, 2_000, 0.7, 2));

        assertThat(cache.lru.stats().hitRate()).isCloseTo(advice.point().hitRate(), within(0.02));
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void aCacheThatIsRefillingAfterItGrewIsNotToldToGrowAgain() {
        Watched cache = Watched.withCapacity(10);
        cache.request(Traces.loop(70, 35));
        cache.lru.resize(40);
        cache.request(Traces.loop(35, 35));

        assertThat(cache.analysis().curve().hitRate()).isLessThan(0.3);
        assertThat(cache.curve()).containsExactly(0.0, 1.0, 1.0, 1.0, 1.0);
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.TOO_LITTLE_TRAFFIC);
        cache.request(Traces.loop(1_000, 35));
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void aShrunkCacheKnowsWhatItLost() {
        Watched cache = Watched.withCapacity(100);
        cache.request(Traces.loop(80, 80));
        cache.lru.resize(25);
        cache.request(Traces.loop(80, 80));

        assertThat(cache.curve()).containsExactly(0.0, 0.0, 0.0, 1.0, 1.0);
    }

    @Test
    void keysThatNeverRepeatAdviseNoMoreMemory() {
        Watched cache = Watched.withCapacity(200);
        cache.request(Traces.neverRepeating(100_000));

        assertThat(cache.curve()).hasSize(5).allSatisfy(rate -> assertThat(rate).isLessThan(0.001));
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.SHRINK);
    }

    @Test
    void keysThatWouldHaveExpiredAnywayAdviseNoMoreMemory() {
        Watched cache = new Watched(builder -> builder.capacity(10).expireAfterWrite(Duration.ofSeconds(15)));
        for (long key : Traces.loop(200, 20)) {
            cache.request(key);
            cache.advance(Duration.ofSeconds(1));
        }

        assertThat(cache.curve()).containsExactly(0.0, 0.0, 0.0, 0.0, 0.0);
        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(20, 0, 180, 0));
    }

    @Test
    void aHalfEmptyCacheIsLeftAlone() {
        Watched cache = Watched.withCapacity(100);
        cache.request(Traces.loop(1_000, 10));

        assertThat(cache.curve()).containsExactly(0.99, 0.99, 0.99, 0.99, 0.99);
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.KEEP);
    }

    @Test
    void capacityZeroHasAFlatCurve() {
        Watched cache = Watched.withCapacity(0);
        cache.request(Traces.loop(100, 2));

        assertThat(cache.curve()).containsExactly(0.0, 0.0, 0.0, 0.0, 0.0);
        assertThat(cache.analysis().advice().reason()).contains("stores nothing");
    }

    @Test
    void oldTrafficFadesOutWithinTwoHours() {
        Watched cache = Watched.withCapacity(100);
        cache.request(Traces.loop(50_000, 150));
        assertThat(cache.analysis().advice().verdict()).isEqualTo(Verdict.GROW);

        for (int minutes = 0; minutes <= 130; minutes += 10) {
            cache.request(Traces.loop(300, 30));
            cache.advance(Duration.ofMinutes(10));
        }

        assertThat(cache.curve()).containsExactly(1.0, 1.0, 1.0, 1.0, 1.0);
    }

    @Test
    void aResetStartsTheCurveAnewButRemembersWhatWasEvicted() {
        Watched cache = Watched.withCapacity(20);
        cache.request(Traces.loop(90, 30));
        cache.lru.resetStats();
        assertThat(cache.curve()).isEmpty();

        cache.request(Traces.loop(30, 30));

        assertThat(cache.curve()).containsExactly(0.0, 0.0, 1.0, 1.0, 1.0);
        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(0, 30, 0, 0));
    }
}
