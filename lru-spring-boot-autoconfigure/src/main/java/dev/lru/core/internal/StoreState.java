package dev.lru.core.internal;

import dev.lru.core.LruStats;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.LoadTotals;

/** A {@link Store} as its listener and inspections see it. */
record StoreState(Store store, Timekeeper time) implements CacheState {

    @Override
    public LruStats stats() {
        return store.counts.sinceReset();
    }

    @Override
    public LruStats totals() {
        return store.counts.totals();
    }

    @Override
    public long loads() {
        return store.counts.loaderRuns().count();
    }

    @Override
    public long loadNanos() {
        return store.counts.loaderRuns().nanos();
    }

    @Override
    public LoadTotals loadTotals() {
        return new LoadTotals(store.counts.loads, store.counts.loadNanos);
    }

    @Override
    public LoadTotals loadsSinceReset() {
        return store.counts.loaderRuns().minus(store.counts.loadsAtReset);
    }

    @Override
    public long fetchesSinceReset() {
        return store.counts.fetches - store.counts.fetchesAtReset;
    }

    @Override
    public int runningLoads() {
        return store.loads.size();
    }

    @Override
    public int waiters() {
        return store.loads.all().stream()
                .mapToInt(load -> load.waiters == null ? 0 : load.waiters.size())
                .sum();
    }

    @Override
    public int capacity() {
        return store.capacity();
    }

    @Override
    public long maxWeight() {
        return store.maxWeight();
    }

    @Override
    public long now() {
        return store.now();
    }

    @Override
    public int tick() {
        return time.tick();
    }

    @Override
    public int size() {
        return store.slots.size();
    }

    @Override
    public boolean hasWeights() {
        return store.slots.hasWeights();
    }

    @Override
    public boolean isInBudget() {
        return store.account != null;
    }

    @Override
    public long totalWeight() {
        return store.slots.totalWeight();
    }

    @Override
    public int slots() {
        return store.slots.table.slots();
    }

    @Override
    public boolean isHeld(int slot) {
        return store.slots.table.isHeld(slot);
    }

    @Override
    public int sinceUse(int slot) {
        return store.slots.recency.sinceUse(slot);
    }

    @Override
    public long weight(int slot) {
        return store.slots.weight(slot);
    }

    @Override
    public int hash(int slot) {
        return store.slots.table.hash(slot);
    }

    @Override
    public long expiresAt(int slot) {
        Expiry expiry = store.slots.expiry;
        return expiry == null ? Lifetimes.NEVER : expiry.expiresAt(slot);
    }

    @Override
    public long writeDeadline(int slot) {
        Expiry expiry = store.slots.expiry;
        return expiry == null ? Lifetimes.NEVER : expiry.writeDeadline(slot);
    }

    @Override
    public long writtenAt(int slot) {
        Expiry expiry = store.slots.expiry;
        return expiry == null ? 0 : expiry.writtenAt(slot);
    }
}
