package dev.lru.contract;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The contract as a program: a plain list from the oldest entry to the newest, slow and evidently right. */
final class ReferenceModel {

    private record Entry(long key, ContractValue value, long writtenAt, long usedAt) {}

    private final Bounds settings;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Entry> expired = new ArrayList<>();
    private long now;

    ReferenceModel(Bounds settings) {
        this.settings = settings;
    }

    @Nullable
    ContractValue get(long key) {
        for (Entry entry : entries) {
            if (entry.key() == key) {
                entries.remove(entry);
                entries.add(new Entry(key, entry.value(), entry.writtenAt(), now));
                return entry.value();
            }
        }
        return null;
    }

    void put(long key, ContractValue value) {
        put(key, value, List.of());
    }

    /** Rule 16 leaves the choice of victims to the cache, so the model is told which keys the cache dropped. */
    void put(long key, ContractValue value, List<Long> dropped) {
        remove(key);
        if (weightOf(value) > settings.maxWeight()) {
            return;
        }
        entries.add(new Entry(key, value, now, now));
        expire();
        // Unsigned, since two weights that each fit can add up to more than a long holds.
        while (entries.size() > settings.capacity() || Long.compareUnsigned(totalWeight(), settings.maxWeight()) > 0) {
            entries.remove(victim(dropped));
        }
    }

    void remove(long key) {
        entries.removeIf(entry -> entry.key() == key);
        expired.removeIf(entry -> entry.key() == key);
    }

    void clear() {
        entries.clear();
        expired.clear();
    }

    void advance(long nanos) {
        now += nanos;
        expire();
    }

    long now() {
        return now;
    }

    List<Long> oldestFirst() {
        return entries.stream().map(Entry::key).toList();
    }

    /** Whether the key's last value died of age. A cache may hold such an entry until it needs the room. */
    boolean isExpired(Object key) {
        return expired.stream().map(Entry::key).anyMatch(expiredKey -> expiredKey.equals(key));
    }

    List<Object> withoutExpired(List<Object> keys) {
        return keys.stream().filter(key -> !isExpired(key)).toList();
    }

    /** What a cache that lists these keys must weigh: the live entries, and the expired ones that it still holds. */
    long totalWeightWith(List<Object> listed) {
        return totalWeight()
                + expired.stream()
                        .filter(entry -> listed.contains(entry.key()))
                        .mapToLong(entry -> weightOf(entry.value()))
                        .sum();
    }

    /** The lightest goes first: if the cache needed all its victims in some order, it needed them in this one. */
    private Entry victim(List<Long> dropped) {
        return entries.subList(0, Math.max(0, entries.size() - settings.keepRecent())).stream()
                .filter(entry -> dropped.contains(entry.key()))
                .min(Comparator.comparingLong(entry -> weightOf(entry.value())))
                .orElse(entries.get(0));
    }

    private long totalWeight() {
        return entries.stream().mapToLong(entry -> weightOf(entry.value())).sum();
    }

    private long weightOf(ContractValue value) {
        return settings.isWeighted() ? value.weight() : 0;
    }

    private void expire() {
        for (Entry entry : List.copyOf(entries)) {
            if (settings.hasExpired(now - entry.writtenAt(), now - entry.usedAt())) {
                entries.remove(entry);
                expired.add(entry);
            }
        }
    }
}
