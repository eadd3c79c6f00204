package dev.lru.core.internal;

import dev.lru.core.internal.column.LongColumn;

/** Finds slots by the digest under which other instances know their keys. The digest 0 is not indexed. */
final class DigestIndex {

    private final HashIndex index = new HashIndex();
    private final LongColumn keys = new LongColumn();
    private final LongColumn values = new LongColumn();

    /** A slot with this digest whose value's digest is not the given one, or 0. */
    int find(long digest, long unlessValue) {
        return index.find(
                Long.hashCode(digest),
                this,
                (slot, unused) -> keys.get(slot) == digest && (unlessValue == 0 || values.get(slot) != unlessValue));
    }

    void add(int slot, long digest) {
        keys.set(slot, digest);
        if (digest != 0) {
            index.add(Long.hashCode(digest), slot);
        }
    }

    void setValue(int slot, long digest) {
        if (values.get(slot) != digest) {
            values.set(slot, digest);
        }
    }

    void remove(int slot) {
        if (keys.get(slot) != 0) {
            index.remove(Long.hashCode(keys.get(slot)), slot);
            keys.set(slot, 0);
        }
    }

    void move(int from, int to) {
        add(to, keys.get(from));
        setValue(to, values.get(from));
        remove(from);
    }

    void truncate(int slots) {
        keys.truncate(slots);
        values.truncate(slots);
    }
}
