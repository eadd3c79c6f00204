package dev.lru.core.internal;

/**
 * A hash index over slots, chained through an int array. Slots count from 1, and 0 means none.
 *
 * <p>A bucket holds its first slot, and in the bits to spare a mark for each hash in its chain. So most lookups of an
 * absent hash end at the bucket, and the buckets can be few enough to stay in the processor's cache.
 */
class Chains {

    /** Up to this many slots, spare buckets cost little and keep chains short. */
    private static final int SMALL = 1 << 16;

    private final int[] buckets;

    /** Each slot's hash, then the next slot of its bucket. */
    private final int[] links;

    private final int bucketCount;
    private final int slotBits;

    Chains(int slots) {
        bucketCount = Math.max(slots + slots / 2, 2 * Math.min(slots, SMALL));
        buckets = new int[bucketCount];
        links = new int[2 * slots];
        slotBits = -1 >>> Integer.numberOfLeadingZeros(slots);
    }

    /** The first slot of the chain that may hold this hash, or 0. */
    final int first(int hash) {
        int head = buckets[bucket(hash)];
        return (mark(hash) & ~head) == 0 ? head & slotBits : 0;
    }

    final int next(int slot) {
        return links[2 * slot + 1];
    }

    final int hashAt(int slot) {
        return links[2 * slot];
    }

    final void link(int slot, int hash) {
        int bucket = bucket(hash);
        int head = buckets[bucket];
        links[2 * slot] = hash;
        links[2 * slot + 1] = head & slotBits;
        buckets[bucket] = (head & ~slotBits) | mark(hash) | slot;
    }

    /** Goes by the hash that was linked, so a key that has since been mutated is still found. */
    final void unlink(int slot) {
        int bucket = bucket(hashAt(slot));
        int first = buckets[bucket] & slotBits;
        if (first == slot) {
            first = next(slot);
        }
        int marks = 0;
        for (int kept = first; kept != 0; kept = next(kept)) {
            marks |= mark(hashAt(kept));
            if (next(kept) == slot) {
                links[2 * kept + 1] = next(slot);
            }
        }
        buckets[bucket] = marks | first;
    }

    private int bucket(int hash) {
        return (int) (((long) (hash & Integer.MAX_VALUE) * bucketCount) >>> 31);
    }

    /** One of the top eight bits, or none where a slot number needs that bit. The bucket depends on other hash bits. */
    private int mark(int hash) {
        return (Integer.MIN_VALUE >>> ((hash >>> 2) & 7)) & ~slotBits;
    }
}
