package dev.lru.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.core.internal.Engine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LruBoundsTest {

    @Test
    void defaultsFollowFromWhichBoundIsGiven() {
        Lru<Object, Object> counted = Lru.builder().build();
        assertThat(counted.capacity()).isEqualTo(10_000);
        assertThat(counted.maxWeight()).isEqualTo(Long.MAX_VALUE);
        assertThat(counted.stats().hitRate()).isZero();
        Lru<Object, Object> weighted = Lru.builder().maxWeight(5).build();
        assertThat(weighted.capacity()).isEqualTo(Integer.MAX_VALUE);
        assertThat(weighted.maxWeight()).isEqualTo(5);
    }

    @Test
    void badBoundsAreRefused() {
        Lru<Object, Object> lru = Lru.builder().build();
        assertThatIllegalArgumentException().isThrownBy(() -> Lru.builder().capacity(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> Lru.builder().maxWeight(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> lru.resize(-1)).withMessageContaining("capacity");
        assertThatIllegalArgumentException().isThrownBy(() -> lru.resizeWeight(-1));
        assertThatIllegalStateException().isThrownBy(() -> lru.resizeWeight(1));
    }

    @Test
    void aBadWeigherFailsTheWriteAndLeavesTheCacheWhole() {
        Lru<String, Integer> lru = Lru.<String, Integer>builder()
                .maxWeight(100)
                .weigher((key, value) -> 10 / value)
                .build();
        lru.put("a", 1);
        lru.put("b", 2);
        assertThatIllegalArgumentException().isThrownBy(() -> lru.put("a", -1)).withMessageContaining("negative");
        assertThatIllegalStateException()
                .isThrownBy(() -> lru.get("c", key -> 0))
                .withMessageContaining("weigher")
                .withCauseInstanceOf(ArithmeticException.class);
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
        assertThat(lru.weight()).isEqualTo(15);
        assertThat(Engine.of(lru).runningLoads()).isZero();
    }

    @Test
    void theWeightIsFixedAtTheWrite() {
        Lru<String, StringBuilder> lru = Lru.<String, StringBuilder>builder()
                .maxWeight(100)
                .weigher((key, value) -> value.length())
                .build();
        StringBuilder value = new StringBuilder("abc");
        lru.put("a", value);
        value.append("def");
        assertThat(lru.weight()).isEqualTo(3);
        lru.remove("a");
        assertThat(lru.weight()).isZero();
    }

    @Test
    void aLargeCacheIsListedInPagesAndShrinksToItsNewest() {
        Lru<Integer, Integer> lru =
                Lru.<Integer, Integer>builder().capacity(20_000).build();
        IntStream.range(0, 20_000).forEach(key -> lru.put(key, key));
        assertThat(Engine.of(lru).page(2, 2)).containsExactly(2, 3);
        assertThat(Engine.of(lru).page(19_998, 5)).containsExactly(19_998, 19_999);
        lru.resize(3);
        assertThat(lru.oldestFirst()).containsExactly(19_997, 19_998, 19_999);
        lru.resize(0);
        lru.put(1, 1);
        assertThat(lru.size()).isZero();
    }

    @Test
    void aWeightBoundShrinksAllTheWayInOneCall() {
        Lru<Integer, Integer> lru = Lru.<Integer, Integer>builder()
                .maxWeight(2_000)
                .weigher((key, value) -> 2)
                .build();
        for (int key = 0; key < 1_000; key++) {
            lru.put(key, key);
        }

        lru.resizeWeight(4);

        assertThat(lru.oldestFirst()).containsExactly(998, 999);
        assertThat(lru.maxWeight()).isEqualTo(4);
    }

    @Test
    void resettingTheCountsKeepsTheEntriesAndTheTotals() {
        Lru<String, Integer> lru = Lru.<String, Integer>builder().capacity(1).build();
        lru.put("a", 1);
        lru.put("b", 1);
        lru.get("a");
        lru.get("b");
        lru.resetStats();
        lru.get("b");
        assertThat(lru.stats()).isEqualTo(new LruStats(1, 0, 0, 0, 0, 0));
        assertThat(Engine.of(lru).totals()).isEqualTo(new LruStats(2, 1, 2, 1, 0, 0));
        assertThat(Engine.of(lru).totals().hitRate()).isEqualTo(2.0 / 3);
    }
}
