package dev.lru.core.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loads whose result may still be stored. A write beats a load by taking it out of here. One key can have several,
 * since plain {@code @Cacheable} calls do not wait for each other. Guarded by the engine's lock.
 */
final class RunningLoads<K> {

    private static final int FEWEST_BUCKETS = 8;

    private @Nullable Load<K>[] buckets = newBuckets(FEWEST_BUCKETS);
    private int size;

    int size() {
        return size;
    }

    void add(Load<K> load) {
        if (size == buckets.length) {
            rehash(2 * size);
        }
        link(load);
        load.running = true;
        size++;
    }

    /** Returns whether the load was still running, and so unbeaten. */
    boolean remove(Load<K> load) {
        if (!load.running) {
            return false;
        }
        int bucket = bucket(load.hash);
        if (buckets[bucket] == load) {
            buckets[bucket] = load.next;
        }
        for (Load<K> before = buckets[bucket]; before != null; before = before.next) {
            if (before.next == load) {
                before.next = load.next;
                break;
            }
        }
        load.next = null;
        load.running = false;
        if (--size < buckets.length / 8 && buckets.length > 8 * FEWEST_BUCKETS) {
            rehash(buckets.length / 4);
        }
        return true;
    }

    /** A running load of this key, or null. */
    @Nullable
    Load<K> find(Object key, int hash, boolean sharedOnly) {
        for (Load<K> load = buckets[bucket(hash)]; load != null; load = load.next) {
            if (load.hash == hash && (!sharedOnly || load.joinable) && Hashes.equal(key, load.key)) {
                return load;
            }
        }
        return null;
    }

    void beat(Object key, int hash) {
        while (size > 0) {
            Load<K> load = find(key, hash, false);
            if (load == null) {
                return;
            }
            remove(load);
        }
    }

    void beatIf(Predicate<Load<K>> beaten) {
        if (size > 0) {
            all().stream().filter(beaten).forEach(this::remove);
        }
    }

    List<Load<K>> all() {
        List<Load<K>> all = new ArrayList<>(size);
        for (Load<K> first : buckets) {
            for (Load<K> load = first; load != null; load = load.next) {
                all.add(load);
            }
        }
        return all;
    }

    private void rehash(int length) {
        List<Load<K>> all = all();
        buckets = newBuckets(length);
        all.forEach(this::link);
    }

    private void link(Load<K> load) {
        int bucket = bucket(load.hash);
        load.next = buckets[bucket];
        buckets[bucket] = load;
    }

    private int bucket(int hash) {
        return (int) (((long) hash * buckets.length) >>> 31);
    }

    @SuppressWarnings("unchecked")
    private static <K> @Nullable Load<K>[] newBuckets(int length) {
        return (Load<K>[]) new Load<?>[length];
    }
}
