package dev.lru.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.core.Lru;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Looks inside a cache for a test. */
public final class Engines {

    private Engines() {}

    public static int runningLoads(Lru<?, ?> lru) {
        return Inspection.of(lru).read(CacheState::runningLoads);
    }

    public static int waiters(Lru<?, ?> lru) {
        return Inspection.of(lru).read(CacheState::waiters);
    }

    /** The number of labels on all entries together. */
    public static long labels(Lru<?, ?> lru) {
        Store store = Engine.of(lru).store;
        return Inspection.of(lru)
                .read(state -> IntStream.range(1, store.slots.table.slots())
                        .mapToLong(slot -> store.slots.labels(slot).length)
                        .sum());
    }

    /** Fails with the name of every invariant that the cache breaks. */
    public static void checkInvariants(Lru<?, ?> lru) {
        Store store = Engine.of(lru).store;
        assertThat(Inspection.of(lru).<List<String>>read(state -> brokenInvariants(store)))
                .as("broken invariants")
                .isEmpty();
    }

    private static List<String> brokenInvariants(Store store) {
        Slots slots = store.slots;
        Table table = slots.table;
        List<Integer> held =
                IntStream.range(1, table.slots()).filter(table::isHeld).boxed().toList();
        List<Integer> listed = new ArrayList<>();
        for (int slot = slots.recency.oldest();
                slot != 0 && listed.size() <= held.size();
                slot = slots.recency.newer(slot)) {
            listed.add(slot);
        }
        Map<String, Boolean> invariants = new LinkedHashMap<>();
        invariants.put("the size is the number of held slots", slots.size() == held.size());
        invariants.put(
                "the order lists each held slot once",
                listed.stream().sorted().toList().equals(held));
        invariants.put(
                "links agree in both directions",
                listed.stream().allMatch(slot -> slots.recency.newer(slots.recency.older(slot)) == slot));
        invariants.put(
                "uses rise along the order",
                IntStream.range(1, listed.size())
                        .allMatch(i ->
                                slots.recency.sinceUse(listed.get(i)) < slots.recency.sinceUse(listed.get(i - 1))));
        invariants.put("the index holds each held slot once", table.indexed() == held.size());
        invariants.put(
                "each key leads to its slot",
                held.stream()
                        .allMatch(slot ->
                                isChanged(table, slot) || table.find(table.key(slot), table.hash(slot)) == slot));
        invariants.put("the size is within the capacity", slots.size() <= store.capacity());
        invariants.put(
                "the weight is the sum of its parts",
                slots.totalWeight() == held.stream().mapToLong(slots::weight).sum());
        invariants.put("the weight is within its bound", slots.totalWeight() <= store.maxWeight());
        invariants.put("at least half the slots are held", table.slots() <= 2 * held.size() + 32);
        invariants.put(
                "no dead entry is left",
                slots.expiry == null
                        || held.stream()
                                .noneMatch(
                                        slot -> slots.expiry.isExpired(slot, store.now() - slots.expiry.graceNanos())));
        invariants.put(
                "only the labels of held entries are indexed",
                slots.labels == null
                        || slots.labels.size()
                                == held.stream()
                                        .map(slots::labels)
                                        .filter(labels -> labels.length <= LabelIndex.MOST_LINKED)
                                        .flatMapToLong(Arrays::stream)
                                        .distinct()
                                        .count());
        invariants.put(
                "no ended load is registered",
                store.loads.all().stream().allMatch(load -> load.running && !load.ended));
        return invariants.keySet().stream()
                .filter(name -> !invariants.get(name))
                .toList();
    }

    /** Some tests change their keys, or make them throw. */
    private static boolean isChanged(Table table, int slot) {
        try {
            return Hashes.of(table.key(slot)) != table.hash(slot);
        } catch (RuntimeException broken) {
            return true;
        }
    }
}
