package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TurnsTest {

    private static final long WATCH_NANOS = 1_000;
    private static final long SECOND = 1_000_000_000;

    /** A thread remembers its last wait, so this runs on through all tests, and ahead of any real wait. */
    private static long now = System.nanoTime() + 86_400 * SECOND;

    private final Deque<Long> times = new ArrayDeque<>();
    private final Deque<Integer> tallies = new ArrayDeque<>();
    private final List<Long> parkedMicros = new ArrayList<>();
    private final Turns turns = new Turns(tallies::remove, times::remove, nanos -> parkedMicros.add(nanos / 1_000));
    private int tally = Turns.MOST_WORK - 150;

    @BeforeEach
    void pause() {
        watch(SECOND, 0, 100);
    }

    /** One watch, given the time and work since the last one, and the others' work during this one. */
    private void watch(long gapNanos, int workTogether, int workAlone) {
        note(gapNanos, workTogether);
        note(WATCH_NANOS, workAlone);
        while (times.size() == 2) {
            turns.collided();
        }
        if (!times.isEmpty()) {
            // It only noted the time, and did not watch.
            note(-WATCH_NANOS, -workAlone);
            times.clear();
            tallies.clear();
        }
    }

    private void note(long nanos, int work) {
        now += nanos;
        tally = (tally + work) & Turns.MOST_WORK;
        times.add(now);
        tallies.add(tally);
    }

    @Test
    void aThreadStandsAsideWhenBusyOthersGetOnFasterWithoutIt() {
        watch(10_000, 199, 20);

        assertThat(parkedMicros).containsExactly(100L);
    }

    @Test
    void itStaysWhileAllTogetherAreAsFast() {
        watch(10_000, 200, 20);
        watch(10_000, 200, 20);

        assertThat(parkedMicros).isEmpty();
    }

    @Test
    void itStaysWhileTheOthersHaveTimeToSpare() {
        watch(10_000, 1, 6);
        assertThat(parkedMicros).isEmpty();

        watch(10_000, 1, 7);
        assertThat(parkedMicros).hasSize(1);
    }

    @Test
    void itStaysWhileCollisionsAreRare() {
        watch(30_001, 1, 100);
        assertThat(parkedMicros).isEmpty();

        watch(30_000, 1, 100);
        assertThat(parkedMicros).hasSize(1);
    }

    @Test
    void theWaitDoublesUpToItsLimitAndStartsAgainAfterAPause() {
        for (int turn = 0; turn < 6; turn++) {
            watch(10_000, 1, 100);
        }
        pause();
        watch(10_000, 1, 100);

        assertThat(parkedMicros).containsExactly(100L, 200L, 400L, 800L, 1_600L, 1_600L, 100L);
    }
}
