package dev.lru.core.internal;

/** A hash index over slots, chained through an int array. Slots count from 1, and 0 means none. */
class Chains {

    /** Up to this many slots, spare buckets cost little and keep chains short. */
    private static final int SMALL = 1 << 16;

    private final int[] buckets;

    /** Each slot's hash, then the next slot of its bucket. */
    private final int[] links;

    Chains(int slots) {
        buckets = new int[Math.max(slots + slots / 2, 4 * Math.min(slots, SMALL))];
        links = new int[2 * slots];
    }

    final int first(int hash) {
        return buckets[bucket(hash)];
    }

    final int next(int slot) {
        return links[2 * slot + 1];
    }

    final int hashAt(int slot) {
        return links[2 * slot];
    }

    final void link(int slot, int hash) {
        int bucket = bucket(hash);
        links[2 * slot] = hash;
        links[2 * slot + 1] = buckets[bucket];
        buckets[bucket] = slot;
    }

    /** Goes by the hash that was linked, so a key that has since been mutated is still found. */
    final void unlink(int slot) {
        int bucket = bucket(hashAt(slot));
        int before = buckets[bucket];
        if (before == slot) {
            buckets[bucket] = next(slot);
            return;
        }
        while (next(before) != slot) {
            before = next(before);
        }
        links[2 * before + 1] = next(slot);
    }

    private int bucket(int hash) {
        return (int) (((long) (hash & Integer.MAX_VALUE) * buckets.length) >>> 31);
    }
}
