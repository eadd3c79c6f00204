package dev.lru.invalidation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The writes that wait to be sent. Writers never wait for room: past the limit, keys give way to a clear. */
final class Outbox {

    /** Over two seconds of 100,000 writes a second, in 2 MB. */
    static final int MAX_KEYS = 1 << 18;

    private final Counts counts;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition wanted = lock.newCondition();
    private Map<Long, Pending> caches = new HashMap<>();
    private int keys;
    private boolean woken;

    Outbox(Counts counts) {
        this.counts = counts;
    }

    void evict(long cache, long key) {
        lock.lock();
        try {
            Pending pending = pendingFor(cache);
            if (keys == MAX_KEYS && !pending.cleared) {
                keys -= Collections.max(caches.values(), Comparator.comparingInt(each -> each.count))
                        .collapse();
                counts.add(LinkEvent.COLLAPSE);
            }
            // A waiting clear reaches the others after this write, so it covers it.
            if (!pending.cleared) {
                pending.add(key);
                keys++;
            }
        } finally {
            lock.unlock();
        }
    }

    void clear(long cache) {
        lock.lock();
        try {
            keys -= pendingFor(cache).collapse();
        } finally {
            lock.unlock();
        }
    }

    private Pending pendingFor(long cache) {
        if (caches.isEmpty()) {
            wanted.signal();
        }
        return caches.computeIfAbsent(cache, unused -> new Pending());
    }

    /** Takes everything as soon as there is anything. Returns nothing once the time is up, or on {@link #wake}. */
    List<Eviction> take(long waitNanos) throws InterruptedException {
        Map<Long, Pending> taken;
        lock.lock();
        try {
            long left = waitNanos;
            while (caches.isEmpty() && !woken && left > 0) {
                left = wanted.awaitNanos(left);
            }
            taken = caches;
            caches = new HashMap<>();
            keys = 0;
            woken = false;
        } finally {
            lock.unlock();
        }
        List<Eviction> evictions = new ArrayList<>(taken.size());
        taken.forEach(
                (cache, pending) -> evictions.add(new Eviction(cache, Arrays.copyOf(pending.keys, pending.count))));
        return evictions;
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

    /** The number of waiting keys and clears. */
    int size() {
        lock.lock();
        try {
            return keys
                    + (int) caches.values().stream()
                            .filter(each -> each.cleared)
                            .count();
        } finally {
            lock.unlock();
        }
    }

    private static final class Pending {

        long[] keys = new long[4];
        int count;
        boolean cleared;

        void add(long key) {
            if (count == keys.length) {
                keys = Arrays.copyOf(keys, 2 * count);
            }
            keys[count++] = key;
        }

        /** Turns into a clear, and returns the number of keys that this frees. */
        int collapse() {
            int freed = count;
            keys = new long[0];
            count = 0;
            cleared = true;
            return freed;
        }
    }
}
