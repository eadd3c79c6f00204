package dev.lru.core.internal;

import dev.lru.core.internal.column.LongColumn;

/** Finds slots by the digest under which other instances know their keys. The digest 0 is not indexed. */
final class DigestIndex {

    private final HashIndex index = new HashIndex();
    private final LongColumn keys = new LongColumn();

    /** A slot with this digest, or 0. */
    int find(long digest) {
        return index.find(Long.hashCode(digest), this, (slot, unused) -> keys.get(slot) == digest);
    }

    boolean isShared(int slot) {
        long digest = keys.get(slot);
        return index.find(Long.hashCode(digest), this, (other, unused) -> other != slot && keys.get(other) == digest)
                != 0;
    }

    void add(int slot, long digest) {
        keys.set(slot, digest);
        if (digest != 0) {
            index.add(Long.hashCode(digest), slot);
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
        remove(from);
    }

    void truncate(int slots) {
        keys.truncate(slots);
    }
}
