package dev.lru.core.order;

import dev.lru.core.internal.column.IntColumn;

/**
 * The {@link Usage} of keys that have left, found by their hash. It holds no key. A full bucket forgets the key with
 * the most age for each use. The table follows the cache's size one bucket at a time, by linear hashing.
 */
final class History {

    private static final int WAYS = 4;

    /** A place is the hash and the two halves of the usage. */
    private static final int WIDTH = 3;

    /** 2.4 keys, or 29 bytes, for each entry of the cache. */
    private static final float BUCKETS_PER_ENTRY = 0.6f;

    private static final int FEWEST_BUCKETS = 32;
    private static final int MOST_BUCKETS = Integer.MAX_VALUE / (WAYS * WIDTH);

    private final IntColumn cells = new IntColumn();
    private int buckets = FEWEST_BUCKETS;

    int places() {
        return WAYS * buckets;
    }

    long usageAt(int place) {
        return (long) cells.get(WIDTH * place + 1) << 32 | Integer.toUnsignedLong(cells.get(WIDTH * place + 2));
    }

    /** Removes and returns a key's usage, or {@link Usage#NONE}. */
    long take(int hash) {
        int first = WAYS * bucketOf(hash);
        for (int place = first; place < first + WAYS; place++) {
            if (hashAt(place) == hash && usageAt(place) != Usage.NONE) {
                return takeAt(place);
            }
        }
        return Usage.NONE;
    }

    void put(int hash, long usage, int now) {
        int first = WAYS * bucketOf(hash);
        int chosen = first;
        float stalest = -1;
        for (int place = first; place < first + WAYS; place++) {
            long held = usageAt(place);
            float staleness = held == Usage.NONE ? Float.MAX_VALUE : (float) Usage.age(held, now) / Usage.uses(held);
            if (staleness > stalest) {
                stalest = staleness;
                chosen = place;
            }
        }
        set(chosen, hash, usage);
    }

    /** Takes one step towards the size that suits this many entries. */
    void fit(int entries, int now) {
        int wanted = Math.max(FEWEST_BUCKETS, Math.min(MOST_BUCKETS, (int) (BUCKETS_PER_ENTRY * entries)));
        if (buckets < wanted) {
            int split = buckets - Integer.highestOneBit(buckets);
            buckets++;
            rehash(split, now);
        } else if (buckets > wanted + wanted / 32) {
            buckets--;
            rehash(buckets, now);
            // Truncating visits every page.
            if (buckets % FEWEST_BUCKETS == 0) {
                cells.truncate(WIDTH * places());
            }
        }
    }

    private void rehash(int bucket, int now) {
        for (int place = WAYS * bucket; place < WAYS * (bucket + 1); place++) {
            if (usageAt(place) != Usage.NONE && bucketOf(hashAt(place)) != bucket) {
                put(hashAt(place), takeAt(place), now);
            }
        }
    }

    private int bucketOf(int hash) {
        int half = Integer.highestOneBit(buckets);
        int bucket = Integer.reverse(hash << 1) & (2 * half - 1);
        return bucket < buckets ? bucket : bucket - half;
    }

    private int hashAt(int place) {
        return cells.get(WIDTH * place);
    }

    private long takeAt(int place) {
        long usage = usageAt(place);
        set(place, 0, Usage.NONE);
        return usage;
    }

    private void set(int place, int hash, long usage) {
        cells.set(WIDTH * place, hash);
        cells.set(WIDTH * place + 1, (int) (usage >>> 32));
        cells.set(WIDTH * place + 2, (int) usage);
    }
}
