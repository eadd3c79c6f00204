package dev.lru.core.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.openjdk.jol.info.GraphLayout;

class KeepRecentTest {

    static final List<KeepRecent> SETTINGS = List.of(
            KeepRecent.share(0),
            KeepRecent.share(0.1),
            KeepRecent.share(0.5),
            KeepRecent.share(0.99),
            KeepRecent.entries(1),
            KeepRecent.entries(3),
            KeepRecent.entries(15),
            KeepRecent.ALL);

    @Test
    void keepsAShareRoundedUpOrANumberAndAlwaysTheNewest() {
        assertThat(KeepRecent.share(0.1).keptOf(100)).isEqualTo(10);
        assertThat(KeepRecent.share(0.1).keptOf(101)).isEqualTo(11);
        assertThat(KeepRecent.share(0).keptOf(100)).isOne();
        assertThat(KeepRecent.entries(7).keptOf(100)).isEqualTo(7);
        assertThat(KeepRecent.entries(7).keptOf(5)).isEqualTo(5);
        assertThat(KeepRecent.entries(7).keptOf(0)).isZero();
    }

    @Test
    void refusesWhatIsNoShareAndNoNumber() {
        for (double share : new double[] {-0.1, 1.1, Double.NaN}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> KeepRecent.share(share))
                    .withMessageContaining("from 0 to 1");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> KeepRecent.entries(-1));
    }

    @ParameterizedTest
    @FieldSource("SETTINGS")
    void theVictimIsNeverAmongTheNewestAndMayBeAnyOther(KeepRecent keepRecent) {
        List<Integer> olderThanTheKept = new ArrayList<>();
        for (int seed = 0; seed < 30; seed++) {
            OrderedCache cache = new OrderedCache(keepRecent, 1);
            cache.beforeEviction = victim -> {
                List<Integer> slots = cache.slotsOldestFirst();
                int outside = slots.size() - keepRecent.keptOf(slots.size());
                assertThat(slots.indexOf(victim)).isBetween(0, Math.max(0, outside - 1));
                if (outside > 1) {
                    olderThanTheKept.add(outside - slots.indexOf(victim));
                }
            };
            doEverything(cache, seed);
        }
        assertThat(olderThanTheKept.contains(1)).isEqualTo(keepRecent.share() < 0.99);
    }

    @Test
    void theSameTrafficEvictsTheSameEntries() {
        List<List<Integer>> victims = List.of(new ArrayList<>(), new ArrayList<>());
        for (List<Integer> run : victims) {
            OrderedCache cache = new OrderedCache(KeepRecent.share(0.1), 1);
            cache.beforeEviction = run::add;
            doEverything(cache, 29);
        }
        assertThat(victims.get(0)).hasSizeGreaterThan(300).isEqualTo(victims.get(1));
    }

    @Test
    void takesAtMost38BytesAnEntryAndGivesThemBack() {
        int capacity = 1_000_000;
        RecencyList list = new RecencyList();
        EvictionOrder order = KeepRecent.share(0.1).orderOver(list);
        for (int key = 1; key <= 2 * capacity; key++) {
            int slot = key <= capacity ? key : evict(list, order, -key);
            list.add(slot);
            order.added(slot, OrderedCache.hash(key), 1, key);
        }
        assertThat(ownBytes(order, list)).isBetween(30L * capacity, 38L * capacity);

        while (list.size() > 0) {
            evict(list, order, list.size());
        }
        order.truncate(1);
        assertThat(ownBytes(order, list)).isLessThan(20_000);
    }

    @Test
    void takesAFewKilobytesInASmallCache() {
        OrderedCache cache = new OrderedCache(KeepRecent.share(0.1), 50);
        for (int key = 0; key < 10_000; key++) {
            cache.request(key);
        }
        assertThat(ownBytes(cache.order, cache.list)).isLessThan(7_000);
    }

    private static int evict(RecencyList list, EvictionOrder order, long key) {
        int victim = order.victim();
        order.removing(victim, OrderedCache.hash(key), true);
        list.remove(victim);
        return victim;
    }

    private static long ownBytes(EvictionOrder order, RecencyList list) {
        return GraphLayout.parseInstance(order).totalSize()
                - GraphLayout.parseInstance(list).totalSize();
    }

    /** Seeds 0 to 19 hold at most 1 to 20 entries. */
    private static void doEverything(OrderedCache cache, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int most = seed < 20 ? seed + 1 : 3 * seed;
        int bound = most;
        cache.resize(bound);
        for (int step = 0; step < 1500; step++) {
            long key = random.nextInt(1 + random.nextInt(3 * most));
            long weight = seed % 2 == 0 ? 1 : random.nextInt(1 + Math.min(4, bound));
            long loadNanos = random.nextInt(5) == 0 ? EvictionOrder.UNTIMED : 1000L << (key % 12);
            int roll = random.nextInt(100);
            if (roll < 70) {
                cache.request(key, weight, loadNanos);
            } else if (roll < 85) {
                cache.put(key, weight, loadNanos);
            } else if (roll < 97) {
                cache.remove(key);
            } else if (roll < 99) {
                cache.compact();
            } else {
                bound = 1 + random.nextInt(most);
                cache.resize(bound);
            }
        }
    }
}
