package dev.lru.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MissCausesTest {

    @Test
    void tellsTheFourCausesApart() {
        Watched cache = new Watched(builder -> builder.capacity(2).expireAfterWrite(Duration.ofMinutes(1)));
        cache.request(1, 2, 3, 1);
        cache.lru.remove(1L);
        cache.request(1);
        cache.advance(Duration.ofMinutes(2));
        cache.request(1);

        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(3, 1, 1, 1));
    }

    @Test
    void anEvictOfAKeyThatHadAlreadyLeftMakesItsMissInvalidated() {
        Watched cache = Watched.withCapacity(1);
        cache.request(1, 2);
        cache.lru.remove(1L);
        cache.lru.remove(7L);
        cache.request(1, 7);

        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(3, 0, 0, 1));
    }

    @Test
    void aClearInvalidatesHeldAndEvictedKeysAlike() {
        Watched cache = Watched.withCapacity(2);
        cache.request(1, 2, 3);
        cache.lru.clear();
        cache.request(1, 2, 3);

        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(3, 0, 0, 3));
    }

    @Test
    void aClearOfALargeCacheIsEstimated() {
        Watched cache = Watched.withCapacity(50_000);
        cache.request(Traces.loop(50_000, 50_000));
        cache.lru.clear();
        cache.request(Traces.loop(50_000, 50_000));

        assertThat(cache.analysis().missCauses().invalidated()).isCloseTo(50_000, withinPercentage(5));
        assertThat(cache.analysis().missCauses().capacity()).isZero();
    }

    @Test
    void anEntryTooHeavyForTheBoundMissesForCapacity() {
        Watched cache = new Watched(builder -> builder.maxWeight(100).weigher((key, value) -> 300));
        cache.request(Traces.loop(40, 1));

        assertThat(cache.analysis().missCauses()).isEqualTo(new MissCauses(1, 39, 0, 0));
        assertThat(cache.curve()).containsExactly(0.0, 0.0, 0.0, 0.975, 0.975);
    }

    @Test
    void keysFarBeyondTheCurveStillMissForCapacity() {
        long[] trace = Traces.zipf(100_000, 20_000, 0.6, 1);
        Watched cache = Watched.withCapacity(200);
        cache.request(trace);

        MissCauses causes = cache.analysis().missCauses();
        assertThat(causes.firstTime()).isCloseTo(Arrays.stream(trace).distinct().count(), withinPercentage(15));
        assertThat(causes.firstTime() + causes.capacity())
                .isEqualTo(cache.lru.stats().misses());
    }
}
