package dev.lru.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecencyListTest {

    /** One page holds 10,921 slots, and the next slot lies in two. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 10_921, 10_922, 30_000})
    void runsOfHitsLeaveTheOrderOfAnAccessOrderedMap(int size) {
        Random random = new Random(size);
        RecencyList list = new RecencyList();
        Map<Integer, Integer> lastUses = new LinkedHashMap<>(16, 0.75f, true);
        int uses = 0;
        for (int slot = 1; slot <= size; slot++) {
            list.add(slot);
            lastUses.put(slot, ++uses);
        }
        for (int round = 0; round < 200; round++) {
            int[] run = random.ints(64, Math.max(1, size - (1 << random.nextInt(16))), size + 1)
                    .toArray();
            int from = random.nextInt(run.length);
            int to = random.nextInt(from, run.length + 1);
            list.promoteAll(run, from, to);
            for (int at = from; at < to; at++) {
                lastUses.put(run[at], ++uses);
            }
        }

        List<Integer> forwards =
                Stream.iterate(list.oldest(), slot -> slot != 0, list::newer).toList();
        assertThat(forwards).isEqualTo(List.copyOf(lastUses.keySet()));
        assertThat(list.newest()).isEqualTo(forwards.get(size - 1));
        for (int at = 0; at < size; at++) {
            int slot = forwards.get(at);
            assertThat(list.older(slot)).isEqualTo(at == 0 ? 0 : forwards.get(at - 1));
            assertThat(list.sinceUse(slot)).isEqualTo(uses - lastUses.get(slot));
        }
    }
}
