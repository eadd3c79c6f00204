package dev.lru.core.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loads whose result may still be stored. A write voids a load by taking it out of here. One key can have several,
 * since not every caller waits for another. Guarded by the engine's lock.
 */
final class RunningLoads {

    private static final int FEWEST_BUCKETS = 8;

    private @Nullable Load[] buckets = new Load[FEWEST_BUCKETS];
    private int size;

    int size() {
        return size;
    }

    void add(Load load) {
        if (size == buckets.length) {
            rehash(2 * size);
        }
        link(load);
        load.running = true;
        size++;
    }

    /** A load that began before the cache started empty again is not here, though it counts as running. */
    boolean contains(Load load) {
        Load other = load.running ? buckets[bucket(load.key.hash)] : null;
        while (other != null && other != load) {
            other = other.next;
        }
        return other != null;
    }

    /** Returns whether the load was still running. */
    boolean remove(Load load) {
        boolean found = contains(load);
        load.running = false;
        if (!found) {
            return false;
        }
        int bucket = bucket(load.key.hash);
        if (buckets[bucket] == load) {
            buckets[bucket] = load.next;
        } else {
            Load before = requireNonNull(buckets[bucket]);
            while (before.next != load) {
                before = requireNonNull(before.next);
            }
            before.next = load.next;
        }
        load.next = null;
        if (--size < buckets.length / 8 && buckets.length > 8 * FEWEST_BUCKETS) {
            rehash(buckets.length / 4);
        }
        return true;
    }

    /** A running load of this key that passes the test, or null. One whose owner has died passes none. */
    @Nullable
    Load find(Key key, Predicate<Load> test) {
        for (Load load = buckets[bucket(key.hash)]; load != null; load = load.next) {
            if (!load.owner.failed && test.test(load) && key.equals(load.key)) {
                return load;
            }
        }
        return null;
    }

    void removeAll(Key key) {
        Load load = buckets[bucket(key.hash)];
        while (load != null) {
            int length = buckets.length;
            Load next = load.next;
            if (key.equals(load.key)) {
                remove(load);
            }
            load = length == buckets.length ? next : buckets[bucket(key.hash)];
        }
    }

    void removeIf(Predicate<Load> voided) {
        if (size > 0) {
            all().stream().filter(voided).forEach(this::remove);
        }
    }

    List<Load> all() {
        List<Load> all = new ArrayList<>(size);
        for (Load first : buckets) {
            for (Load load = first; load != null; load = load.next) {
                all.add(load);
            }
        }
        return all;
    }

    private void rehash(int length) {
        List<Load> all = all();
        buckets = new Load[length];
        all.forEach(this::link);
    }

    private void link(Load load) {
        int bucket = bucket(load.key.hash);
        load.next = buckets[bucket];
        buckets[bucket] = load;
    }

    private int bucket(int hash) {
        return (int) (((long) hash * buckets.length) >>> 31);
    }
}
