package dev.lru.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.internal.Key;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.interceptor.SimpleKey;

class LabelsTest {

    @ParameterizedTest
    @ValueSource(ints = {Labels.TAGS, 1, Labels.MOST_SECTIONS - 1})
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

    /** A cache's 1,000 keys come with one more label. */
    @ParameterizedTest
    @CsvSource({"0, 10000", "1, 1001"})
    void aSectionGivesWayToItsWholeOnlyPastItsLimit(int section, int most) {
        long[] allowed =
                LongStream.range(0, most).map(key -> Labels.of(section, key)).toArray();
        long other = Labels.of(2, 0);

        assertThat(Labels.union(allowed, new long[] {allowed[0], other})).hasSize(most + 1);
        assertThat(Labels.union(allowed, new long[] {Labels.of(section, most), other}))
                .containsExactly(Labels.whole(section), other);
    }

    @Test
    void anyLabelCanBeTakenOut() {
        assertThat(Labels.without(new long[] {5, 6}, 5)).containsExactly(6);
        assertThat(Labels.without(new long[] {5, 6}, 7)).containsExactly(5, 6);
    }

    @Test
    void argumentsThatSpringHashesAlikeHaveFingerprintsOfTheirOwn() {
        Stream<SimpleKey> grid = IntStream.range(0, 10_000).mapToObj(cell -> new SimpleKey(cell / 100, cell % 100));
        Stream<SimpleKey> texts = Stream.of(new SimpleKey("Aa", 1), new SimpleKey("BB", 1));

        assertThat(Stream.concat(grid, texts).map(LabelsTest::fingerprint)).doesNotHaveDuplicates();
    }

    @Test
    void equalArgumentsHaveOneFingerprint() {
        assertThat(fingerprint(new SimpleKey(new int[] {1}, null)))
                .isEqualTo(fingerprint(new SimpleKey(new int[] {1}, null)));
    }

    private static long fingerprint(SimpleKey key) {
        return Labels.fingerprint(Key.of(key));
    }
}
