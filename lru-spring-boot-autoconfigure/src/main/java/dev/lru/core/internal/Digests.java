package dev.lru.core.internal;

/** Finds slots by the digest under which other instances know their keys. The digest 0 is not indexed. */
final class Digests extends Chains {

    private final long[] digests;

    Digests(int slots) {
        super(slots);
        digests = new long[slots];
    }

    /** A slot with this digest, or 0. */
    int find(long digest) {
        int slot = first(Long.hashCode(digest));
        while (slot != 0 && digests[slot] != digest) {
            slot = next(slot);
        }
        return slot;
    }

    void add(int slot, long digest) {
        digests[slot] = digest;
        if (digest != 0) {
            link(slot, Long.hashCode(digest));
        }
    }

    void remove(int slot) {
        if (digests[slot] != 0) {
            unlink(slot);
        }
    }

    Digests moved(Move move) {
        Digests moved = new Digests(move.slots());
        move.forEach((from, to) -> moved.add(to, digests[from]));
        return moved;
    }
}
