package dev.lru.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Write;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.info.GraphStats;

class LruMemoryTest {

    private static long bytesOf(Object root) {
        return GraphStats.parseInstance(root).totalSize();
    }

    @Test
    void memoryFollowsTheEntriesHeldRatherThanTheCapacity() {
        Lru<Integer, Boolean> lru =
                Lru.<Integer, Boolean>builder().capacity(1_000_000).build();
        assertThat(bytesOf(lru)).isLessThan(4_096);
        for (int key = 0; key < 100_000; key++) {
            lru.put(key, true);
        }
        lru.removeIf(key -> key >= 10);
        assertThat(bytesOf(lru)).isLessThan(8_192);
    }

    @Test
    void theColumnsOfEveryFeatureShrinkToo() {
        Lru<Object, Object> lru = Lru.builder()
                .maxWeight(1_000_000)
                .weigher((key, value) -> 1)
                .expireAfterWrite(Duration.ofDays(1))
                .clock(() -> 0)
                .build();
        Entries entries = Entries.of(lru);
        entries.guardWith(new Guard() {
            @Override
            public long digest(Object key) {
                return ((int) key + 1) * 0x9E3779B97F4A7C15L;
            }
        });
        Guard tagged = new Guard() {
            @Override
            public long[] labels() {
                return new long[] {1};
            }
        };
        for (int key = 0; key < 100_000; key++) {
            entries.write(entries.prepare(Write.Kind.PUT, entries.key(key), true, null, tagged));
        }

        lru.removeIf(key -> (int) key >= 10);

        assertThat(bytesOf(lru)).isLessThan(32_768);
    }

    @Test
    void writingAHundredTimesTheBoundNeverHoldsMoreThanIt() {
        long bound = 2 << 20;
        Lru<String, Object> lru = Lru.<String, Object>builder().maxWeight(bound).build();
        Random random = new Random(1);
        long written = 0;
        for (int i = 0; written < 100 * bound; i++) {
            int length = 1 << (6 + random.nextInt(12));
            lru.put("key" + i, i % 2 == 0 ? new byte[length] : "x".repeat(length));
            written += length;
            assertThat(lru.weight()).isLessThanOrEqualTo(bound);
            if (i % 200 == 199) {
                // Each entry is charged the bookkeeping that is usual, which tables that have just grown exceed.
                assertThat(bytesOf(lru)).isBetween(bound * 9 / 10, bound + 4_096 + 150L * lru.size());
            }
        }
    }

    @Test
    void aHitAllocatesNothing() {
        Lru<String, String> lru = Lru.<String, String>builder().build();
        lru.put("a", "v");
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 2_000; i++) {
            lru.get("a");
        }
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100_000; i++) {
            lru.get("a");
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(50_000);
    }

    @Test
    void whatHasLeftIsNotKeptAlive() {
        Lru<Object, Object> lru = Lru.builder().capacity(1).build();
        List<String> key = new ArrayList<>();
        List<WeakReference<Object>> gone = new ArrayList<>(List.of(new WeakReference<>(key)));
        gone.add(new WeakReference<>(lru.get(key, missing -> new Object())));
        key.add("mutated");
        key = null;
        lru.put("next", 1);
        gone.add(new WeakReference<>(
                Lru.builder().expireAfterWrite(Duration.ofDays(1)).build()));
        await().until(() -> {
            System.gc();
            return gone.stream().allMatch(reference -> reference.refersTo(null));
        });
        assertThat(lru.oldestFirst()).containsExactly("next");
    }
}
