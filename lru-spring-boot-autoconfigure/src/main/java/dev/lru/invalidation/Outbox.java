package dev.lru.invalidation;

import dev.lru.freshness.Peers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The writes that wait to be sent. Writers never wait for room: past the limit, keys give way to a clear of their
 * cache, and tags to a clear of every cache. A waiting clear reaches the others after later writes, so it covers them.
 */
final class Outbox {

    /** Keys and tags. Over two seconds of 100,000 writes a second, in 8 to 16 MB. */
    static final int MAX_DIGESTS = 1 << 18;

    /** Tags wait as the keys of this cache, since no cache's name has this digest. */
    private static final long TAGS = Peers.NO_DIGEST;

    /** What {@link #take} returns. If {@code clearAll} is set, the batch is empty. */
    record Taken(Batch batch, boolean clearAll) {}

    private final Counts counts;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition wanted = lock.newCondition();
    private Map<Long, PendingKeys> keys = new HashMap<>();
    private Set<Long> clears = new HashSet<>();
    private boolean clearAll;
    private int digests;
    private boolean woken;

    Outbox(Counts counts) {
        this.counts = counts;
    }

    /** Queues a key, and the digest of a value whose copies may stay, or {@link Peers#NO_DIGEST}. */
    void evict(long cache, long key, long value) {
        add(() -> {
            if (digests == MAX_DIGESTS && needsRoom(cache, key)) {
                collapse(Collections.max(
                        keys.keySet(),
                        Comparator.comparingInt(each -> keysOf(each).size())));
                counts.add(LinkEvent.COLLAPSE);
            }
            if (!isCleared(cache)) {
                PendingKeys pending = keysOf(cache);
                int before = pending.size();
                pending.add(key, value);
                digests += pending.size() - before;
            }
        });
    }

    void evictTag(long tag) {
        evict(TAGS, tag, Peers.NO_DIGEST);
    }

    void clear(long cache) {
        add(() -> collapse(cache));
    }

    void clearAll() {
        add(this::collapseAll);
    }

    private void add(Runnable write) {
        lock.lock();
        try {
            if (isEmpty()) {
                wanted.signal();
            }
            write.run();
        } catch (Error noMemory) {
            // The write has taken effect here, so the others must still hear of it.
            collapseAll();
            throw noMemory;
        } finally {
            lock.unlock();
        }
    }

    private boolean needsRoom(long cache, long key) {
        return !isCleared(cache) && !keysOf(cache).contains(key);
    }

    private boolean isCleared(long cache) {
        return clearAll || clears.contains(cache);
    }

    private PendingKeys keysOf(long cache) {
        return keys.computeIfAbsent(cache, unused -> new PendingKeys());
    }

    private void collapse(long cache) {
        if (cache == TAGS) {
            collapseAll();
        } else if (!clearAll) {
            clears.add(cache);
            PendingKeys freed = keys.remove(cache);
            digests -= freed == null ? 0 : freed.size();
        }
    }

    private void collapseAll() {
        clearAll = true;
        keys.clear();
        clears.clear();
        digests = 0;
    }

    private boolean isEmpty() {
        return digests == 0 && clears.isEmpty() && !clearAll;
    }

    /** Takes everything as soon as there is anything. Returns nothing once the time is up, or on {@link #wake}. */
    Taken take(long waitNanos) throws InterruptedException {
        Map<Long, PendingKeys> takenKeys;
        Set<Long> takenClears;
        boolean takenClearAll;
        lock.lock();
        try {
            long left = waitNanos;
            while (isEmpty() && !woken && left > 0) {
                left = wanted.awaitNanos(left);
            }
            takenKeys = keys;
            takenClears = clears;
            takenClearAll = clearAll;
            keys = new HashMap<>();
            clears = new HashSet<>();
            clearAll = false;
            digests = 0;
            woken = false;
        } finally {
            lock.unlock();
        }
        return new Taken(batchOf(takenKeys, takenClears), takenClearAll);
    }

    private static Batch batchOf(Map<Long, PendingKeys> keys, Set<Long> clears) {
        PendingKeys tags = keys.remove(TAGS);
        List<Eviction> evictions = new ArrayList<>();
        keys.forEach((cache, pending) -> {
            evictions.add(Eviction.of(cache, pending.keysWithoutValue()));
            evictions.add(new Eviction(cache, pending.keysWithValue(), pending.values()));
        });
        // With no keys, one of the above would read as a clear.
        evictions.removeIf(Eviction::isClear);
        clears.forEach(cache -> evictions.add(Eviction.clear(cache)));
        return tags == null ? Batch.of(evictions) : new Batch(evictions, tags.keysWithoutValue());
    }

    /** Ends the wait of the present or next {@link #take}. */
    void wake() {
        lock.lock();
        try {
            woken = true;
            wanted.signal();
        } finally {
            lock.unlock();
        }
    }

    /** The number of waiting keys, tags and clears. */
    int size() {
        lock.lock();
        try {
            return digests + clears.size() + (clearAll ? 1 : 0);
        } finally {
            lock.unlock();
        }
    }
}
