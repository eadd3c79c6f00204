package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Named.named;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullSource;

class SampledWeigherTest {

    record Row(long id, String title, Object extra) {}

    private final SampledWeigher weigher = new SampledWeigher();

    static Stream<Object> values() {
        List<Object> cycle = new ArrayList<>(rows(3, 10));
        cycle.add(cycle);
        return Stream.of(
                "text",
                "本".repeat(50),
                7L,
                new int[500],
                new Row(1, "title", null),
                new Row(1, "title", LocalDateTime.of(2020, 1, 2, 3, 4)),
                Optional.of(new BigDecimal("1.50")),
                Map.of("a", rows(2, 10)),
                rows(20, 10),
                rows(5_000, 10),
                Collections.nCopies(1_000, new byte[1_000]),
                new ArrayList<>(Collections.nCopies(10, new byte[100_000])),
                cycle);
    }

    @ParameterizedTest
    @MethodSource("values")
    @NullSource
    void agreesWithTheFullWeightWhetherOrNotItSamples(Object value) {
        for (int write = 0; write < 40; write++) {
            assertThat(weigher.weigh(1L, value, 0)).isCloseTo(RetainedSize.of(1L, value), withinPercentage(10));
        }
    }

    static Stream<Named<IntFunction<Object>>> valuesThatShare() {
        List<Row> table = rows(50_000, 10);
        String text = "a".repeat(100_000);
        List<List<Row>> tables = Stream.generate(() -> rows(1_000, 10)).limit(5).toList();
        return Stream.of(
                named("a table in a field", id -> new Row(id, "title", table)),
                named("a text in a field", id -> new Row(id, text, null)),
                named("the whole value", id -> table),
                named("the whole flat value", id -> text),
                named("one of five tables", id -> new Row(id, "title", tables.get(id % 5))),
                named(
                        "a table deep down",
                        id -> Stream.iterate((Object) table, Optional::of)
                                .skip(10)
                                .findFirst()));
    }

    @ParameterizedTest
    @MethodSource("valuesThatShare")
    void aLargePartOfManyEntriesSoonCountsNoMore(IntFunction<Object> values) {
        List<Long> weights = IntStream.range(0, 200)
                .mapToObj(id -> weigher.weigh(id, values.apply(id), 0))
                .toList();

        assertThat(weights.get(0)).isGreaterThan(50_000);
        assertThat(weights.subList(50, 200)).allMatch(weight -> weight < 1_000);
    }

    @Test
    void whatAnEntryOwnsBesideACommonPartStillCounts() {
        List<Row> table = rows(1_000, 10);
        for (int id = 0; id < 100; id++) {
            long weight = weigher.weigh(id, List.of(table, rows(1_000, 10)), 0);

            assertThat(weight).isCloseTo((id < 4 ? 2 : 1) * RetainedSize.of(id, table), withinPercentage(10));
        }
    }

    @Test
    void aValueThatIsWrittenAgainUnderItsFewKeysStillOwnsItsParts() {
        byte[] content = new byte[100_000];
        for (int write = 0; write < 30; write++) {
            assertThat(weigher.weigh(write % 3, new Row(write, "title", content), 0))
                    .isGreaterThan(100_000);
        }
    }

    @ParameterizedTest
    @MethodSource("values")
    void anOrdinaryValueHidesNothing(Object value) {
        weigher.weigh(1L, value, 0);

        assertThat(weigher.mayBeLow()).isFalse();
    }

    @Test
    void oneWideCharacterDoublesALongText() {
        String latin = "a".repeat(50_000);

        assertThat(weigher.weigh(1, latin, 0)).isBetween(50_000L, 50_100L);
        assertThat(weigher.weigh(1, "a€" + latin, 0)).isBetween(100_000L, 100_100L);
    }

    @Test
    void aHugeValueIsSeenAtOnceIfItShowsAtTheTopOrLoadedSlowly() {
        assertThat(afterManySmallOnes(rows(20_000, 10), 0)).isGreaterThan(1_000_000);
        assertThat(afterManySmallOnes(rows(100, 1_000_000), 1_000_000)).isGreaterThan(1_000_000);
    }

    @Test
    void growthOutOfSightIsSeenWithin16Writes() {
        long weight = afterManySmallOnes(rows(100, 1_000_000), 0);
        for (int write = 1; write < 16; write++) {
            weight = weigher.weigh(1, rows(100, 1_000_000), 0);
        }

        assertThat(weight).isGreaterThan(1_000_000);
    }

    private long afterManySmallOnes(Object value, long loadNanos) {
        for (int i = 0; i < 300; i++) {
            assertThat(weigher.weigh(1, rows(100, 10), 0)).isLessThan(20_000);
        }
        return weigher.weigh(1, value, loadNanos);
    }

    private static List<Row> rows(int count, int bytesOfLast) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> new Row(id, "title " + id, new byte[id == count ? bytesOfLast : 10]))
                .toList();
    }
}
