package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A poor hash gives right answers slowly, so no other test would notice one. */
class HashesTest {

    private static final int KEYS = 4_096;

    static Stream<Named<IntFunction<Object>>> families() {
        return Stream.of(
                named("ints", i -> i),
                named("negative ints", i -> -1 - i),
                named("longs", i -> (long) i),
                named("multiples of 1,024", i -> 1_024L * i),
                named("timestamps", i -> 1_800_000_000_000L + i),
                named("strings", i -> "book-" + i),
                named("lists", i -> List.of("books", i)));
    }

    @ParameterizedTest
    @MethodSource("families")
    void keysThatCountUpSpreadOverTheHighBits(IntFunction<Object> family) {
        Map<Long, Long> byCell = IntStream.rangeClosed(1, KEYS)
                .mapToObj(i -> (Hashes.of(family.apply(i)) * 2L * KEYS) >>> 31)
                .collect(Collectors.groupingBy(cell -> cell, Collectors.counting()));
        assertThat(Collections.max(byCell.values())).isBetween(1L, 5L);
    }

    @Test
    void onlyASmallWholeNumberIsKnownByItsHash() {
        int largest = (1 << 29) - 1;
        List<Object> small = List.of(0, 0L, 1, 1L, largest, (long) largest);
        assertThat(small.stream().map(Hashes::of)).doesNotHaveDuplicates().allMatch(Hashes::identifies);
        assertThat(Stream.of(-1, -1L, largest + 1, largest + 1L, 1L << 32, "1").map(Hashes::of))
                .noneMatch(Hashes::identifies);
    }
}
