package dev.lru.diagnostics;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Makes room in a full ghost table without biasing what it tells. Neighbours merge into one of them, drawn by lot,
 * which then stands for all. Ghosts that the curve reaches keep the most detail.
 */
final class GhostCompactor {

    private static final int MIN_LENGTH = 1024;

    /** Remembering more would let unrelated keys match too often, as a hash has 31 bits. */
    private static final long MOST_BEYOND_CURVE = 1 << 20;

    private final SplittableRandom random;

    GhostCompactor(SplittableRandom random) {
        this.random = random;
    }

    /** A table that is at most three quarters full, for a cache that now holds {@code size} entries. */
    GhostTable compact(GhostTable full, Bound bound, int size, int longest) {
        List<Ghost> ghosts = full.newestFirst();
        int length = Math.min(full.length(), longest);
        long wanted = Math.min(Math.max(8L * size, MIN_LENGTH), longest);
        if (ghosts.size() > length / 2 && length < wanted) {
            length *= 2;
        }
        List<Ghost> kept = ghosts.size() <= length / 4 * 3 ? ghosts : thin(ghosts, bound, length);
        GhostTable table = new GhostTable(length, full.isWeighted());
        for (int i = kept.size() - 1; i >= 0; i--) {
            table.append(kept.get(i));
        }
        return table;
    }

    /** Only the order of evictions matters, and that is kept. */
    private List<Ghost> thin(List<Ghost> newestFirst, Bound bound, int length) {
        double reach = Curve.SCALES.get(Curve.SCALES.size() - 1);
        List<Ghost> near = new ArrayList<>();
        List<Ghost> far = new ArrayList<>(newestFirst.size());
        double entries = 0;
        double weight = 0;
        long beyondCurve = 0;
        for (Ghost ghost : newestFirst) {
            if (ghost.state().isLackOfRoom() && bound.scaleToHold(entries, weight) <= reach) {
                near.add(ghost);
                entries += (double) ghost.entriesHeldIfLarger();
                weight += (double) ghost.weightHeldIfLarger();
            } else if (beyondCurve < Math.max(MOST_BEYOND_CURVE, entries)) {
                far.add(ghost);
                beyondCurve += ghost.count();
            }
        }
        List<Ghost> keptFar = merge(far, length / 4);
        List<Ghost> kept = merge(near, length / 4 * 3 - keptFar.size());
        kept.addAll(keptFar);
        return kept;
    }

    private List<Ghost> merge(List<Ghost> ghosts, int most) {
        if (ghosts.size() <= most) {
            return ghosts;
        }
        long enough = ghosts.stream().mapToLong(Ghost::count).sum() / (most - 1) + 1;
        List<Ghost> merged = new ArrayList<>(most);
        Ghost drawn = ghosts.get(0);
        int run = 0;
        for (Ghost ghost : ghosts) {
            run += ghost.count();
            if (run == ghost.count() || random.nextInt(run) < ghost.count()) {
                drawn = ghost;
            }
            if (run >= enough) {
                merged.add(run == drawn.count() ? drawn : drawn.standingFor(run));
                run = 0;
            }
        }
        if (run > 0) {
            merged.add(drawn.standingFor(run));
        }
        return merged;
    }
}
