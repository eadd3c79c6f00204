package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.util.List;
import java.util.function.IntFunction;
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
    void keysThatCountUpMakeShortChains(IntFunction<Object> family) {
        Chains chains = new Chains(KEYS + 1);
        for (int slot = 1; slot <= KEYS; slot++) {
            chains.link(slot, Hashes.of(family.apply(slot)));
        }
        assertThat(IntStream.rangeClosed(1, KEYS)
                        .mapToLong(slot -> length(chains, slot))
                        .max()
                        .orElseThrow())
                .isBetween(1L, 5L);
    }

    private static long length(Chains chains, int slot) {
        return IntStream.iterate(chains.first(chains.hashAt(slot)), at -> at != 0, chains::next)
                .count();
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
