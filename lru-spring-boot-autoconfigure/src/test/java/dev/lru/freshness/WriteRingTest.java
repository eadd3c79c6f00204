package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteRingTest {

    private static final int KEPT = 65_536;

    private record Write(long label, long moment, long writer, int change) {}

    /** The longest gap between questions lets the ring go round before its index catches up. */
    @ParameterizedTest
    @ValueSource(ints = {400, 100_000})
    void itAnswersAsASearchOfTheLatestWritesDoes(int longestGap) {
        Random random = new Random(longestGap);
        WriteRing ring = new WriteRing();
        List<Write> all = new ArrayList<>();
        int[] answers = new int[2];
        while (all.size() < 3 * KEPT) {
            for (int gap = 1 + random.nextInt(longestGap); gap > 0; gap--) {
                Write write = new Write(random.nextInt(50_000), all.size() + 1, random.nextInt(3), random.nextInt(3));
                ring.add(write.label(), write.moment(), write.writer(), write.change());
                all.add(write);
            }
            for (int question = 0; question < 1 + longestGap / 400; question++) {
                int reach = Math.min(all.size(), 1 << random.nextInt(18));
                long label = all.get(all.size() - 1 - random.nextInt(reach)).label();
                int since = all.size() - random.nextInt(reach + 1);
                long excused = random.nextInt(3);
                int least = random.nextInt(3);
                boolean expected = all.subList(Math.max(since, all.size() - KEPT), all.size()).stream()
                        .anyMatch(write -> write.label() == label
                                && write.change() >= least
                                && (excused == Journal.NOBODY || write.writer() != excused));
                assertThat(ring.holds(label, since, excused, least)).isEqualTo(expected);
                answers[expected ? 1 : 0]++;
            }
        }
        assertThat(Math.min(answers[0], answers[1])).as("the rarer answer").isGreaterThan(50);
    }
}
