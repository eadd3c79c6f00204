package dev.lru.contract;

import dev.lru.core.order.EvictionOrder;
import dev.lru.core.order.KeepRecent;
import dev.lru.core.order.RecencyList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cache of keys alone, on one thread, that evicts in the real cache's order. */
final class SimulatedCache {

    private final Bounds settings;
    private final RecencyList byUse = new RecencyList();
    private final EvictionOrder order;
    private final Map<Object, Entry> byKey = new HashMap<>();
    private final Set<Entry> byWrite = new LinkedHashSet<>();

    /** The last entry of each slot, from slot 1 on. */
    private final List<Entry> bySlot = new ArrayList<>();

    private final Deque<Entry> unused = new ArrayDeque<>();
    private long totalWeight;
    private long now;

    SimulatedCache(Bounds settings, KeepRecent keepRecent) {
        this.settings = settings;
        this.order = keepRecent.orderOver(byUse);
    }

    @Nullable
    Entry peek(Object key) {
        return byKey.get(key);
    }

    @Nullable
    Entry get(Object key) {
        Entry entry = byKey.get(key);
        if (entry != null) {
            order.promoting(entry.slot);
            byUse.promote(entry.slot);
            entry.usedAt = now;
        }
        return entry;
    }

    void put(Object key, long recordedWeight, long loadNanos) {
        long weight = settings.isWeighted() ? recordedWeight : 1;
        if (settings.capacity() == 0 || weight > settings.maxWeight() || settings.hasExpired(0, 0)) {
            remove(key);
            return;
        }
        Entry entry = get(key);
        if (entry == null) {
            evictUntil(settings.capacity() - 1, weight);
            entry = add(key);
            order.added(entry.slot, hash(key), weight, loadNanos);
        } else {
            totalWeight -= entry.weight;
            evictUntil(settings.capacity(), weight);
            order.replaced(entry.slot, weight, loadNanos);
        }
        entry.weight = weight;
        entry.writtenAt = now;
        totalWeight += weight;
        if (settings.isExpiring()) {
            byWrite.remove(entry);
            byWrite.add(entry);
        }
    }

    void remove(Object key) {
        Entry entry = byKey.get(key);
        if (entry != null) {
            drop(entry, false);
        }
    }

    void advance(long nanos) {
        now += nanos;
        while (!byWrite.isEmpty() && hasExpired(byWrite.iterator().next())) {
            drop(byWrite.iterator().next(), false);
        }
        while (!byKey.isEmpty() && hasExpired(at(byUse.oldest()))) {
            drop(at(byUse.oldest()), false);
        }
    }

    private boolean hasExpired(Entry entry) {
        return settings.hasExpired(now - entry.writtenAt, now - entry.usedAt);
    }

    private void evictUntil(int mostEntries, long freeWeight) {
        while (byUse.size() > mostEntries || freeWeight > settings.maxWeight() - totalWeight) {
            drop(at(order.victim()), true);
        }
    }

    private Entry add(Object key) {
        Entry entry = new Entry(key, unused.isEmpty() ? bySlot.size() + 1 : unused.pop().slot, now);
        if (entry.slot > bySlot.size()) {
            bySlot.add(entry);
        } else {
            bySlot.set(entry.slot - 1, entry);
        }
        byKey.put(key, entry);
        byUse.add(entry.slot);
        return entry;
    }

    private void drop(Entry entry, boolean victim) {
        order.removing(entry.slot, hash(entry.key), victim);
        byUse.remove(entry.slot);
        byKey.remove(entry.key);
        byWrite.remove(entry);
        unused.push(entry);
        totalWeight -= entry.weight;
    }

    private Entry at(int slot) {
        return bySlot.get(slot - 1);
    }

    private static int hash(Object key) {
        return (key.hashCode() * 0x9E3779B9) >>> 1;
    }

    static final class Entry {
        /** Whether the next recorded put is the fill after a miss that was a hit here. */
        boolean skipsNextPut;

        private final Object key;
        private final int slot;
        private long weight;
        private long writtenAt;
        private long usedAt;

        private Entry(Object key, int slot, long now) {
            this.key = key;
            this.slot = slot;
            this.usedAt = now;
        }
    }
}
