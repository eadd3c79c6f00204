package dev.lru.core.order;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** The least cache that can drive an order: keys and weights, on one thread. */
final class OrderedCache {

    private record Entry(long key, long weight) {}

    final RecencyList list = new RecencyList();
    final EvictionOrder order;
    IntConsumer beforeEviction = slot -> {};

    private final Map<Long, Integer> slots = new HashMap<>();
    private final Map<Integer, Entry> entries = new HashMap<>();
    private final Deque<Integer> free = new ArrayDeque<>();
    private long maxWeight;
    private long weight;

    OrderedCache(KeepRecent keepRecent, long maxWeight) {
        this.order = keepRecent.orderOver(list);
        this.maxWeight = maxWeight;
    }

    static int hash(long key) {
        return (int) ((key + 1) * 0x9E3779B97F4A7C15L >>> 33);
    }

    boolean contains(long key) {
        return slots.containsKey(key);
    }

    boolean get(long key) {
        Integer slot = slots.get(key);
        if (slot != null) {
            order.promoting(slot);
            list.promote(slot);
        }
        return slot != null;
    }

    /** A get, and an untimed put if it misses. */
    boolean request(long key) {
        return request(key, 1, EvictionOrder.UNTIMED);
    }

    boolean request(long key, long entryWeight, long loadNanos) {
        boolean hit = get(key);
        if (!hit) {
            put(key, entryWeight, loadNanos);
        }
        return hit;
    }

    void put(long key, long entryWeight, long loadNanos) {
        if (get(key)) {
            int slot = slots.get(key);
            weight +=
                    entryWeight - entries.put(slot, new Entry(key, entryWeight)).weight();
            order.replaced(slot, entryWeight, loadNanos);
            evictDownTo(maxWeight);
        } else {
            evictDownTo(maxWeight - entryWeight);
            int slot = free.isEmpty() ? list.size() + 1 : free.pop();
            slots.put(key, slot);
            entries.put(slot, new Entry(key, entryWeight));
            weight += entryWeight;
            list.add(slot);
            order.added(slot, hash(key), entryWeight, loadNanos);
        }
    }

    void remove(long key) {
        if (contains(key)) {
            drop(slots.get(key), false);
        }
    }

    void resize(long newMaxWeight) {
        maxWeight = newMaxWeight;
        evictDownTo(maxWeight);
    }

    /** Moves the entries into the lowest slots. */
    void compact() {
        free.removeIf(slot -> slot > list.size());
        for (int from : slotsOldestFirst()) {
            if (from > list.size()) {
                int to = free.pop();
                entries.put(to, entries.remove(from));
                slots.put(entries.get(to).key(), to);
                list.move(from, to);
                order.moved(from, to);
            }
        }
        list.truncate(list.size() + 1);
        order.truncate(list.size() + 1);
    }

    List<Integer> slotsOldestFirst() {
        List<Integer> listed = new ArrayList<>();
        for (int slot = list.oldest(); slot != 0; slot = list.newer(slot)) {
            listed.add(slot);
        }
        return listed;
    }

    List<Long> oldestFirst() {
        return slotsOldestFirst().stream().map(slot -> entries.get(slot).key()).toList();
    }

    private void evictDownTo(long most) {
        while (weight > most) {
            int victim = order.victim();
            beforeEviction.accept(victim);
            drop(victim, true);
        }
    }

    private void drop(int slot, boolean victim) {
        Entry entry = entries.remove(slot);
        order.removing(slot, hash(entry.key()), victim);
        list.remove(slot);
        slots.remove(entry.key());
        free.push(slot);
        weight -= entry.weight();
    }
}
