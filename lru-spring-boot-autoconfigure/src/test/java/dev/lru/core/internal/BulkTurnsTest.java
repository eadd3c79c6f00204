package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Work on many entries lets go of the lock after every 256, which is what keeps other callers' pauses short. */
class BulkTurnsTest {

    private static final int ENTRIES = 1_000;

    private final List<Integer> sizes = new ArrayList<>();

    /** A listener runs between two turns. */
    private final Lru<Integer, Integer> lru = Lru.<Integer, Integer>builder()
            .capacity(ENTRIES)
            .maxWeight(ENTRIES)
            .weigher((key, value) -> 1)
            .removalListener((key, value, cause) -> sizes.add(size()))
            .build();

    static Stream<Named<Consumer<Lru<Integer, Integer>>>> aShrinkTakesSeveralTurns() {
        return Stream.of(
                Named.of("resize", cache -> cache.resize(1)), Named.of("resizeWeight", cache -> cache.resizeWeight(1)));
    }

    @ParameterizedTest
    @MethodSource
    void aShrinkTakesSeveralTurns(Consumer<Lru<Integer, Integer>> shrink) {
        for (int key = 0; key < ENTRIES; key++) {
            lru.put(key, key);
        }

        shrink.accept(lru);

        assertThat(sizes.stream().distinct()).containsExactly(744, 488, 232, 1);
    }

    private int size() {
        return lru.size();
    }
}
