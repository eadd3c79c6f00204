package dev.lru.contract;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A right cache, such as a user might write, whose subclasses each break one thing. It expires entries lazily. */
class SmallCache {

    final CacheSetup setup;
    final List<Entry> entries = new ArrayList<>();

    record Entry(Long key, ContractValue value, long writtenAt, long usedAt) {}

    SmallCache(CacheSetup setup) {
        if (setup.capacity() < 0 && refusesNegativeCapacity()) {
            throw new IllegalArgumentException("negative capacity");
        }
        this.setup = setup;
    }

    static LruContract contractFor(Function<CacheSetup, SmallCache> factory) {
        return LruContract.of(factory.andThen(SmallCache::adapter))
                .withMaxWeight()
                .withExpireAfterWrite()
                .withExpireAfterAccess()
                .withKeepRecent();
    }

    CacheAdapter adapter() {
        return CacheAdapter.of(this::get, this::put, this::remove, this::size, this::keys)
                .withClear(this::clear)
                .withTotalWeight(this::weight);
    }

    ContractValue get(Long key) {
        Entry entry = find(key);
        if (entry == null || isExpired(entry)) {
            missed();
            return null;
        }
        promote(entry);
        return entry.value();
    }

    void put(Long key, ContractValue value) {
        discardOldValue(key);
        if (isOversized(value)) {
            return;
        }
        entries.add(new Entry(key, value, setup.nanoTime(), setup.nanoTime()));
        while (isOverCapacity() || isOverWeight()) {
            entries.remove(victim());
        }
    }

    void remove(Long key) {
        entries.remove(find(key));
    }

    void clear() {
        entries.clear();
    }

    int size() {
        return entries.size();
    }

    List<Long> keys() {
        return entries.stream().map(Entry::key).toList();
    }

    long weight() {
        return entries.stream().mapToLong(entry -> entry.value().weight()).sum();
    }

    Entry find(Long key) {
        return entries.stream()
                .filter(entry -> entry.key().equals(key))
                .findFirst()
                .orElse(null);
    }

    boolean refusesNegativeCapacity() {
        return true;
    }

    void missed() {}

    void promote(Entry entry) {
        entries.remove(entry);
        entries.add(new Entry(entry.key(), entry.value(), entry.writtenAt(), setup.nanoTime()));
    }

    void discardOldValue(Long key) {
        entries.remove(find(key));
    }

    boolean isOversized(ContractValue value) {
        return value.weight() > maxWeight();
    }

    boolean isOverCapacity() {
        return entries.size() > setup.capacity();
    }

    boolean isOverWeight() {
        return weight() > maxWeight();
    }

    long maxWeight() {
        return setup.maxWeight().orElse(Long.MAX_VALUE);
    }

    Entry victim() {
        return entries.stream().filter(this::isExpired).findFirst().orElseGet(this::liveVictim);
    }

    /** With keep-recent it takes the newest entry that it may, which is as far from exact order as rule 16 allows. */
    Entry liveVictim() {
        return entries.get(Math.max(0, entries.size() - 1 - kept()));
    }

    int kept() {
        return setup.keepRecent().orElse(entries.size());
    }

    boolean isExpired(Entry entry) {
        return outlived(entry.writtenAt(), setup.expireAfterWrite())
                || outlived(entry.usedAt(), setup.expireAfterAccess());
    }

    boolean outlived(long since, Optional<Duration> lifetime) {
        return lifetime.isPresent() && age(since) >= lifetime.get().toNanos();
    }

    long age(long since) {
        return setup.nanoTime() - since;
    }
}
