package dev.lru.freshness.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelsTest {

    @ParameterizedTest
    @ValueSource(ints = {Labels.TAGS, 1, (1 << 23) - 1})
    void eachKindOfLabelIsItsOwnAndKnowsItsSection(int section) {
        assertThat(List.of(
                        Labels.whole(section),
                        Labels.someKey(section),
                        Labels.clear(section),
                        Labels.of(section, 0),
                        Labels.of(section, -1)))
                .doesNotHaveDuplicates()
                .allMatch(label -> Labels.section(label) == section);
    }

    /** A cache's 10,000 keys come with one more label. */
    @ParameterizedTest
    @CsvSource({"0, 10000", "1, 10001"})
    void aSectionGivesWayToItsWholeOnlyPastItsLimit(int section, int most) {
        long[] allowed =
                LongStream.range(0, most).map(key -> Labels.of(section, key)).toArray();
        long other = Labels.of(2, 0);

        assertThat(Labels.union(allowed, new long[] {allowed[0], other})).hasSize(most + 1);
        assertThat(Labels.union(allowed, new long[] {Labels.of(section, most), other}))
                .containsExactly(Labels.whole(section), other);
    }
}
