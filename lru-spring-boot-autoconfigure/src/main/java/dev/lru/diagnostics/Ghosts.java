package dev.lru.diagnostics;

import dev.lru.core.inspect.CacheState;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A sample of the keys that have left one cache and not come back, in fixed memory.
 *
 * <p>In an exact LRU, a larger cache holds what this one holds, and then the keys that this one evicted last. So a miss
 * on an evicted key tells how large a cache would have hit: one with room for the entries held, the keys evicted
 * since, and the key itself.
 *
 * <p>Departures are sampled, not keys. A sample of keys would hold or lack a hot key for good, and its error would not
 * shrink with traffic.
 */
final class Ghosts {

    private static final int DENSE_DEPARTURES = 16_384;
    private static final int WIDEST_GAP_IF_SMALL = 32;
    private static final int WIDEST_GAP_IF_LARGE = 256;
    private static final int FIRST_TABLE_LENGTH = 8;
    private static final int MOST_PROBES_AT_CLEAR = 512;

    private final SplittableRandom random;
    private final Stride stride;
    private final Footprint footprint;
    private GhostTable table;
    private int sinceSample;
    private int gap = 1;
    private boolean anyLacksRoom;

    Ghosts(boolean weighted, Footprint footprint, SplittableRandom random) {
        this.footprint = footprint;
        this.random = random;
        stride = new Stride(DENSE_DEPARTURES, random);
        table = new GhostTable(FIRST_TABLE_LENGTH, weighted);
    }

    boolean isWeighted() {
        return table.isWeighted();
    }

    /** Counts a departure. If it is to be sampled, returns true, and {@link #sample} must follow. */
    boolean isSampleDue() {
        return ++sinceSample >= gap;
    }

    void sample(int hash, long weight, GhostState state, @Nullable Lifespan lifespan, CacheState held, Bound bound) {
        add(new Ghost(hash, sinceSample, weight, state, lifespan), held, bound);
        sinceSample = 0;
        // A gap blurs depths by its own length, which matters less in a larger cache. Mixed weights blur them more.
        int widest = Math.min(Math.max(held.size() / 8, WIDEST_GAP_IF_SMALL), WIDEST_GAP_IF_LARGE);
        gap = stride.next(bound.limitsWeight() ? widest / 2 : widest);
    }

    /** Samples every departure again for a while, so that a new window is soon accurate. */
    void sampleDensely() {
        stride.restart();
        gap = 1;
    }

    /** The position of the hash's ghost, or {@link GhostTable#NONE}. It is valid until the next change. */
    int find(int hash) {
        return table.find(hash);
    }

    Ghost get(int position) {
        return table.get(position);
    }

    /** The multiple of the bound that would have kept this ghost's key. */
    double scaleToKeep(int position, CacheState held, Bound bound) {
        double entries = (double) held.size() + sinceSample + (double) table.entriesEvictedAfter(position) + 1;
        return bound.scaleToHold(entries, weightToKeep(position, held));
    }

    /** The weight bound that would have kept this ghost's key. */
    double weightToKeep(int position, CacheState held) {
        double meanWeight = (double) held.totalWeight() / Math.max(1, held.size());
        return (double) held.totalWeight()
                + sinceSample * meanWeight
                + (double) table.weightEvictedAfter(position)
                + (double) get(position).weight();
    }

    void forget(int hash) {
        int position = table.find(hash);
        if (position != GhostTable.NONE) {
            table.remove(position);
        }
    }

    void invalidate(int hash) {
        int position = table.find(hash);
        if (position != GhostTable.NONE && get(position).state().isLackOfRoom()) {
            table.setState(position, GhostState.INVALIDATED);
        }
    }

    void resized() {
        changeStates(state -> state == GhostState.EVICTED ? GhostState.EVICTED_BEFORE_RESIZE : state);
    }

    /** Invalidates every key, held or evicted, in bounded time. */
    void cleared(CacheState held, Bound bound) {
        if (anyLacksRoom) {
            anyLacksRoom = false;
            changeStates(state -> state.isLackOfRoom() ? GhostState.INVALIDATED : state);
        }
        int step = Math.max(stride.mean(WIDEST_GAP_IF_SMALL), held.slots() / MOST_PROBES_AT_CLEAR + 1);
        stride.count(held.size());
        for (int slot = random.nextInt(step); slot < held.slots(); slot += step) {
            if (held.isHeld(slot)) {
                add(new Ghost(held.hash(slot), step, 0, GhostState.INVALIDATED, null), held, bound);
            }
        }
    }

    private void add(Ghost ghost, CacheState held, Bound bound) {
        if (table.isFull()) {
            table = new GhostCompactor(random).compact(table, bound, held.size(), footprint.mostGhosts());
            footprint.setGhosts(table.length(), ghost.lifespan() != null);
        }
        table.append(ghost);
        anyLacksRoom |= ghost.state().isLackOfRoom();
    }

    private void changeStates(UnaryOperator<GhostState> change) {
        for (int position = 0; position < table.used(); position++) {
            GhostState state = table.stateAt(position);
            if (state != null && change.apply(state) != state) {
                table.setState(position, change.apply(state));
            }
        }
    }
}
