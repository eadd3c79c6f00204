package dev.lru.invalidation;

import static dev.lru.freshness.Peers.NO_DIGEST;

import java.util.Arrays;

/** The digests of written keys, each once, with the value that all of its writes agree on. An open hash table. */
final class PendingKeys {

    private long[] keys = new long[4];
    private long[] values = new long[4];
    private int size;

    int size() {
        return size;
    }

    boolean contains(long key) {
        return keys[slotOf(key, keys)] == key;
    }

    /** A copy may stay only if every write would spare it, so writes that differ leave no value. */
    void add(long key, long value) {
        if (contains(key)) {
            int slot = slotOf(key, keys);
            values[slot] = values[slot] == value ? value : NO_DIGEST;
            return;
        }
        if (2 * size == keys.length) {
            grow();
        }
        int slot = slotOf(key, keys);
        keys[slot] = key;
        values[slot] = value;
        size++;
    }

    private void grow() {
        long[] moreKeys = new long[2 * keys.length];
        long[] moreValues = new long[moreKeys.length];
        for (int from = 0; from < keys.length; from++) {
            if (keys[from] != NO_DIGEST) {
                int to = slotOf(keys[from], moreKeys);
                moreKeys[to] = keys[from];
                moreValues[to] = values[from];
            }
        }
        keys = moreKeys;
        values = moreValues;
    }

    private static int slotOf(long key, long[] table) {
        int mask = table.length - 1;
        int slot = Long.hashCode(key) & mask;
        while (table[slot] != NO_DIGEST && table[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    long[] keysWithoutValue() {
        return select(keys, false);
    }

    long[] keysWithValue() {
        return select(keys, true);
    }

    /** In the order of {@link #keysWithValue}. */
    long[] values() {
        return select(values, true);
    }

    private long[] select(long[] column, boolean withValue) {
        long[] selected = new long[size];
        int count = 0;
        for (int slot = 0; slot < keys.length; slot++) {
            if (keys[slot] != NO_DIGEST && (values[slot] != NO_DIGEST) == withValue) {
                selected[count++] = column[slot];
            }
        }
        return Arrays.copyOf(selected, count);
    }
}
