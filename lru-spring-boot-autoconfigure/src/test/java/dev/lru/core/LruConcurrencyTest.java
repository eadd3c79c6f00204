package dev.lru.core;

import static dev.lru.core.internal.CheckedCaches.checked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.internal.CheckedCaches;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(CheckedCaches.class)
class LruConcurrencyTest {

    @Test
    void countsReconcileAndTheBoundHolds() throws Exception {
        LongAdder removed = new LongAdder();
        LongAdder seenHits = new LongAdder();
        Lru<Integer, String> lru = checked(Lru.<Integer, String>builder()
                .capacity(100)
                .removalListener((key, value, cause) -> removed.increment())
                .build());
        int reads = 60_000;
        Threads.inParallel(6, thread -> {
            Random random = new Random(thread);
            for (int i = 0; i < reads; i++) {
                int key = random.nextInt(130);
                String value = lru.get(key);
                if (value == null) {
                    lru.put(key, "v" + key);
                } else {
                    seenHits.increment();
                    assertThat(value).isEqualTo("v" + key);
                }
                if (i % 500 == 0) {
                    assertThat(lru.oldestFirst()).hasSizeLessThanOrEqualTo(100).doesNotHaveDuplicates();
                    lru.removeIf(held -> held % 7 != thread);
                }
            }
        });
        LruStats stats = lru.stats();
        assertThat(stats.hits()).isEqualTo(seenHits.sum());
        assertThat(stats.hits() + stats.misses()).isEqualTo(6L * reads);
        assertThat(stats.puts()).isEqualTo(stats.misses()).isEqualTo(removed.sum() + lru.size());
    }

    @Test
    void noHitIsLostOrReorderedUnderContention() throws Exception {
        int each = 500;
        Lru<Integer, Integer> lru = checked(Lru.<Integer, Integer>builder().build());
        IntStream.range(0, 4 * each).forEach(key -> lru.put(key, key));
        Threads.inParallel(4, thread -> {
            for (int round = 0; round < 200; round++) {
                for (int i = each - 1; i >= 0; i--) {
                    lru.get(thread * each + i);
                }
            }
        });
        for (int thread = 0; thread < 4; thread++) {
            int own = thread;
            List<Integer> order =
                    lru.oldestFirst().stream().filter(key -> key / each == own).toList();
            assertThat(order).hasSize(each).isSortedAccordingTo((one, other) -> other - one);
        }
        assertThat(lru.stats().hits()).isEqualTo(4L * each * 200);
    }

    @Test
    void hitsThatThreadsHandOverKeepTheirRealOrder() throws Exception {
        int keys = 600;
        Lru<Integer, Integer> lru = checked(Lru.<Integer, Integer>builder().build());
        IntStream.range(0, keys).forEach(key -> lru.put(keys - 1 - key, 0));
        AtomicInteger turn = new AtomicInteger();
        Threads.inParallel(2, thread -> {
            for (int key = thread; key < keys; key += 2) {
                while (turn.get() != key) {
                    Thread.yield();
                }
                lru.get(key);
                turn.incrementAndGet();
            }
        });
        assertThat(lru.oldestFirst()).isEqualTo(IntStream.range(0, keys).boxed().toList());
    }
}
