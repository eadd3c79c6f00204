package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.internal.CheckedCaches;
import dev.lru.core.internal.Engines;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(CheckedCaches.class)
class LruBoundsTest {

    @Test
    void defaultsFollowFromWhichBoundIsGiven() {
        Lru<Object, Object> counted = checked(Lru.builder().build());
        assertThat(counted.capacity()).isEqualTo(10_000);
        assertThat(counted.maxWeight()).isEqualTo(Long.MAX_VALUE);
        assertThat(counted.stats().hitRate()).isZero();
        Lru<Object, Object> weighted = checked(Lru.builder().maxWeight(5).build());
        assertThat(weighted.capacity()).isEqualTo(Integer.MAX_VALUE);
        assertThat(weighted.maxWeight()).isEqualTo(5);
    }

    @Test
    void badBoundsAreRefused() {
        Lru<Object, Object> lru = checked(Lru.builder().build());
        assertThatIllegalArgumentException().isThrownBy(() -> Lru.builder().capacity(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> Lru.builder().maxWeight(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> lru.resize(-1)).withMessageContaining("capacity");
        assertThatIllegalArgumentException().isThrownBy(() -> lru.resizeWeight(-1));
        assertThatIllegalStateException().isThrownBy(() -> lru.resizeWeight(1));
    }

    @Test
    void aBadWeigherFailsTheWriteAndLeavesTheCacheWhole() {
        Lru<String, Integer> lru = checked(Lru.<String, Integer>builder()
                .maxWeight(100)
                .weigher((key, value) -> 10 / value)
                .build());
        lru.put("a", 1);
        lru.put("b", 2);
        assertThatIllegalArgumentException().isThrownBy(() -> lru.put("a", -1)).withMessageContaining("negative");
        assertThatIllegalStateException()
                .isThrownBy(() -> lru.get("c", key -> 0))
                .withMessageContaining("weigher")
                .withCauseInstanceOf(ArithmeticException.class);
        assertThat(lru.oldestFirst()).containsExactly("a", "b");
        assertThat(lru.weight()).isEqualTo(15);
        assertThat(Engines.runningLoads(lru)).isZero();
    }

    @Test
    void theWeightIsFixedAtTheWrite() {
        Lru<String, StringBuilder> lru = checked(Lru.<String, StringBuilder>builder()
                .maxWeight(100)
                .weigher((key, value) -> value.length())
                .build());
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
                checked(Lru.<Integer, Integer>builder().capacity(20_000).build());
        IntStream.range(0, 20_000).forEach(key -> lru.put(key, key));
        assertThat(Inspection.of(lru).page(2, 2)).containsExactly(2, 3);
        assertThat(Inspection.of(lru).page(19_998, 5)).containsExactly(19_998, 19_999);
        lru.resize(3);
        assertThat(lru.oldestFirst()).containsExactly(19_997, 19_998, 19_999);
        lru.resize(0);
        lru.put(1, 1);
        assertThat(lru.size()).isZero();
    }

    @Test
    void aWeightBoundShrinksAllTheWayInOneCall() {
        Lru<Integer, Integer> lru = checked(Lru.<Integer, Integer>builder()
                .maxWeight(2_000)
                .weigher((key, value) -> 2)
                .build());
        for (int key = 0; key < 1_000; key++) {
            lru.put(key, key);
        }

        lru.resizeWeight(4);

        assertThat(lru.oldestFirst()).containsExactly(998, 999);
        assertThat(lru.maxWeight()).isEqualTo(4);
    }

    @Test
    void keepRecentJudgesAReplacedEntryByItsNewWeight() {
        Lru<Integer, Integer> lru = checked(Lru.<Integer, Integer>builder()
                .maxWeight(2_000)
                .weigher((key, weight) -> weight)
                .keepRecentShare(0.1)
                .build());

        new Random(1).ints(20_000, 0, 1_000).forEach(key -> {
            lru.put(key, 1);
            lru.put(key, key < 500 ? 1 : 20);
        });

        assertThat(lru.oldestFirst()).filteredOn(key -> key < 500).hasSizeGreaterThan(450);
    }

    @Test
    void resettingTheCountsKeepsTheEntriesAndTheTotals() {
        Lru<String, Integer> lru =
                checked(Lru.<String, Integer>builder().capacity(1).build());
        lru.put("a", 1);
        lru.put("b", 1);
        lru.get("a");
        lru.get("b");
        lru.resetStats();
        lru.get("b");
        assertThat(lru.stats()).isEqualTo(new LruStats(1, 0, 0, 0, 0, 0));
        assertThat(Inspection.of(lru).read(CacheState::totals)).isEqualTo(new LruStats(2, 1, 2, 1, 0, 0));
        assertThat(Inspection.of(lru).read(CacheState::totals).hitRate()).isEqualTo(2.0 / 3);
    }
}
