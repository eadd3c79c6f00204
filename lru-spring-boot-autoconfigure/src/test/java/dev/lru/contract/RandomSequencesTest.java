package dev.lru.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RandomSequencesTest {

    private static final Set<Feature> ALL = EnumSet.allOf(Feature.class);

    @Test
    void aSeedAlwaysGivesTheSameSequences() {
        assertThat(draw(7, ALL)).isEqualTo(draw(7, ALL));
        assertThat(draw(7, ALL).get(0).operations())
                .hasSize(200)
                .isNotEqualTo(draw(8, ALL).get(0).operations());
    }

    @Test
    void everyOperationAndEveryMixOfFeaturesOccurs() {
        List<Sequence> sequences = draw(1, ALL);

        assertThat(sequences.stream()
                        .map(sequence -> Feature.usedBy(sequence.settings()))
                        .distinct())
                .hasSize(16);
        assertThat(share(sequences, Get.class)).isBetween(0.45, 0.65);
        assertThat(share(sequences, Put.class)).isBetween(0.25, 0.4);
        assertThat(share(sequences, Remove.class)).isBetween(0.03, 0.08);
        assertThat(share(sequences, Advance.class)).isBetween(0.03, 0.1);
        assertThat(share(sequences, Clear.class)).isBetween(0.0005, 0.005);
    }

    @Test
    void mostCachesAreTinyAndHaveMoreKeysThanFit() {
        List<Sequence> sequences = draw(1, Set.of());

        assertThat(sequences)
                .filteredOn(sequence -> sequence.settings().capacity() <= 6)
                .hasSizeBetween(65, 90);
        assertThat(sequences)
                .filteredOn(sequence -> puts(sequence).map(Put::key).distinct().count()
                        > sequence.settings().capacity())
                .hasSizeGreaterThan(80);
    }

    @Test
    void withoutFeaturesNothingWeighsAndNoTimePasses() {
        List<Sequence> sequences = draw(1, Set.of());

        assertThat(share(sequences, Advance.class)).isZero();
        assertThat(sequences.stream().flatMap(RandomSequencesTest::puts))
                .allMatch(put -> put.value().weight() == 1);
    }

    @Test
    void fewEntriesAreOversizedButSomeInLargeCachesToo() {
        List<Boolean> oversized = draw(1, ALL).stream()
                .filter(sequence ->
                        sequence.settings().isWeighted() && sequence.settings().maxWeight() > 6)
                .flatMap(sequence -> puts(sequence)
                        .map(put -> put.value().weight() > sequence.settings().maxWeight()))
                .toList();

        assertThat(oversized).filteredOn(Boolean::booleanValue).hasSizeBetween(10, oversized.size() / 25);
    }

    private static List<Sequence> draw(long seed, Set<Feature> features) {
        RandomSequences random = new RandomSequences(seed, features);
        return Stream.generate(() -> random.next(200)).limit(100).toList();
    }

    private static Stream<Put> puts(Sequence sequence) {
        return sequence.operations().stream().filter(Put.class::isInstance).map(Put.class::cast);
    }

    private static double share(List<Sequence> sequences, Class<? extends CacheAction> kind) {
        return sequences.stream()
                .flatMap(sequence -> sequence.operations().stream())
                .mapToInt(operation -> kind.isInstance(operation) ? 1 : 0)
                .average()
                .orElseThrow();
    }
}
