package dev.lru.diagnostics;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A fixed number of ghosts, found by hash, in the order in which their keys left. A position is used only once. */
final class GhostTable {

    static final int NONE = -1;

    /** Sparse, so that looking for a hash without a ghost, which is most of them, ends at an empty bucket. */
    private static final int BUCKETS_PER_GHOST = 8;

    private final @Nullable Ghost[] ghosts;
    // Buckets and links hold a position plus one, so that zero ends a chain.
    private final char[] buckets;
    private final char[] links;
    private final SuffixSums entries;
    private final SuffixSums weights;
    private int used;

    /** @param length a power of two, at most 32,768 */
    GhostTable(int length, boolean weighted) {
        ghosts = new Ghost[length];
        buckets = new char[BUCKETS_PER_GHOST * length];
        links = new char[length];
        entries = new SuffixSums(length);
        weights = weighted ? new SuffixSums(length) : entries;
    }

    int length() {
        return ghosts.length;
    }

    boolean isWeighted() {
        return weights != entries;
    }

    boolean isFull() {
        return used == ghosts.length;
    }

    /** The position of the newest ghost of this hash, or {@link #NONE}. */
    int find(int hash) {
        int position = buckets[bucket(hash)] - 1;
        while (position != NONE && get(position).hash() != hash) {
            position = links[position] - 1;
        }
        return position;
    }

    Ghost get(int position) {
        return Objects.requireNonNull(ghosts[position]);
    }

    void append(Ghost ghost) {
        int position = used++;
        int bucket = bucket(ghost.hash());
        ghosts[position] = ghost;
        links[position] = buckets[bucket];
        buckets[bucket] = (char) (position + 1);
        count(position, 1);
    }

    void remove(int position) {
        int bucket = bucket(get(position).hash());
        int before = buckets[bucket] - 1;
        if (before == position) {
            buckets[bucket] = links[position];
        } else {
            while (links[before] - 1 != position) {
                before = links[before] - 1;
            }
            links[before] = links[position];
        }
        count(position, -1);
        ghosts[position] = null;
    }

    void setState(int position, GhostState state) {
        count(position, -1);
        ghosts[position] = get(position).with(state);
        count(position, 1);
    }

    /** The number of positions used so far, by ghosts that may since have been removed. */
    int used() {
        return used;
    }

    @Nullable
    GhostState stateAt(int position) {
        Ghost ghost = ghosts[position];
        return ghost == null ? null : ghost.state();
    }

    /** The keys that were evicted after this one and have not come back. */
    long entriesEvictedAfter(int position) {
        return entries.after(position);
    }

    long weightEvictedAfter(int position) {
        return weights.after(position);
    }

    List<Ghost> newestFirst() {
        List<Ghost> present = new ArrayList<>(used);
        for (int position = used - 1; position >= 0; position--) {
            if (ghosts[position] != null) {
                present.add(ghosts[position]);
            }
        }
        return present;
    }

    /** From the hash's high bits, which are its best. */
    private int bucket(int hash) {
        return (int) (((long) hash * buckets.length) >>> 31);
    }

    private void count(int position, int sign) {
        Ghost ghost = get(position);
        entries.add(position, sign * ghost.entriesHeldIfLarger());
        if (isWeighted()) {
            weights.add(position, sign * ghost.weightHeldIfLarger());
        }
    }
}
