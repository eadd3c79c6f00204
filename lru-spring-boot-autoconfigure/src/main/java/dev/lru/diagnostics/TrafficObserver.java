package dev.lru.diagnostics;

import dev.lru.core.LruStats;
import dev.lru.core.RemovalCause;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.inspect.TrafficListener;
import dev.lru.core.load.Classes;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's traffic into its curve and its miss causes. Guarded by the engine's lock, but for the history. An
 * event that is not sampled costs a counter or a look at one bucket; everything else is kept out of those paths.
 */
final class TrafficObserver implements TrafficListener {

    static {
        Classes.initialize(TrafficObserver.class, GhostState.class, RemovalCount.class);
    }

    private static final int DENSE_HITS = 4_096;
    private static final int WIDEST_HIT_GAP = 8_192;
    private static final int TICKS_PER_PERIOD = 36_000; // an hour

    /** The room that a memory budget leaves drifts, and counts as a new bound only when it has moved this far. */
    private static final double DRIFT = 1.25;

    volatile @Nullable Recording recording;
    volatile @Nullable ReuseListener reuseListener;

    private final CacheState cache;
    private final boolean exactOrder;
    private final @Nullable RemovalHistory history;
    private final Footprint footprint;
    // Seeded, so that the same traffic always gives the same curve.
    private final SplittableRandom random = new SplittableRandom(0);
    private final Stride hitStride = new Stride(DENSE_HITS, random);
    private final HitDepth hitDepth = new HitDepth(random);
    private Ghosts ghosts;

    private volatile Bound ownBound;

    /** The cache's own bound, with the bytes at which a memory budget has been evicting as its weight. */
    private Bound bound;

    private RecentTraffic window;
    private Adviser adviser = new Adviser();
    private long capacityMisses;
    private long expiredMisses;
    private long invalidatedMisses;

    TrafficObserver(CacheState cache, boolean exactOrder, @Nullable RemovalHistory history, Footprint footprint) {
        this.footprint = footprint;
        this.cache = cache;
        this.exactOrder = exactOrder;
        this.history = history;
        ownBound = new Bound(cache.capacity(), cache.maxWeight());
        bound = ownBound;
        ghosts = new Ghosts(cache.hasWeights(), footprint, random);
        window = new RecentTraffic(cache.totals(), cache.tick());
    }

    Bound ownBound() {
        return ownBound;
    }

    void fadeSamples(double kept) {
        hitStride.fade(kept);
    }

    Curve curve() {
        advanceWindowIfDue();
        Curve curve = window.curve(cache.totals(), bound);
        // Under any other order, a larger cache need not hold what a smaller one does.
        return exactOrder && !isUnbounded() ? curve : curve.withoutPoints();
    }

    Analysis analyze() {
        LruStats stats = cache.stats();
        Curve curve = curve();
        return new Analysis(
                stats,
                MissCauses.of(stats.misses(), capacityMisses, expiredMisses, invalidatedMisses),
                curve,
                advise(curve));
    }

    private Advice advise(Curve curve) {
        if (isUnbounded()) {
            return Adviser.WITHIN_BUDGET;
        }
        if (!exactOrder) {
            return Adviser.WITHOUT_CURVE;
        }
        return isShortOfMemory()
                ? adviser.adviseOnBudget(curve)
                : adviser.advise(curve, cache.size(), bound.scaleToHold(cache.size(), (double) cache.totalWeight()));
    }

    /** Whether the cache has no bound but a memory budget, which has lately left it alone. */
    private boolean isUnbounded() {
        return cache.isInBudget() && bound.capacity() == Integer.MAX_VALUE && !bound.limitsWeight();
    }

    private boolean isShortOfMemory() {
        return bound.limitsWeight() && !ownBound.limitsWeight();
    }

    @Override
    public void bounded(int capacity, long maxWeight) {
        ownBound = new Bound(capacity, maxWeight);
        if (cache.hasWeights() && !ghosts.isWeighted()) {
            ghosts = new Ghosts(true, footprint, random);
        }
        changeBound(ownBound);
    }

    private void changeBound(Bound changed) {
        bound = changed;
        ghosts.resized();
        restartWindow();
    }

    @Override
    public void reset() {
        capacityMisses = 0;
        expiredMisses = 0;
        invalidatedMisses = 0;
        restartWindow();
    }

    @Override
    public int sampledHit(int slot) {
        advanceWindowIfDue();
        if (exactOrder && window.followJump(cache.totals(), cache.size(), cache.tick())) {
            sampleDensely();
        }
        int gap = hitStride.next(WIDEST_HIT_GAP);
        if (exactOrder) {
            window.addHits(gap, hitDepth.fitsInHalf(slot, cache, bound));
        }
        ReuseListener listener = reuseListener;
        if (listener != null && cache.isInBudget()) {
            listener.reused(hitDepth.weightToKeep(slot, cache), gap);
        }
        return gap;
    }

    @Override
    public void missed(int hash) {
        int position = ghosts.find(hash);
        if (position != GhostTable.NONE) {
            missedGhost(position);
        }
    }

    @Override
    public void missedStale() {
        expiredMisses++;
    }

    @Override
    public void stored(int hash, long weight) {
        ghosts.forget(hash);
    }

    @Override
    public void removed(int hash, long weight, RemovalReason cause, int slot) {
        if (slot < 0) {
            if (stateOf(cause) == GhostState.INVALIDATED) {
                ghosts.invalidate(hash);
                return;
            }
            // A write that was turned away: the key came and went.
            ghosts.forget(hash);
        } else if (cause.cause == RemovalCause.EXPLICIT) {
            RemovalCount.add(1);
        }
        if (ghosts.isSampleDue()) {
            if (cause == RemovalReason.MEMORY) {
                noteShortOfMemory();
            }
            sampleDeparture(hash, weight, stateOf(cause), slot);
        }
    }

    @Override
    public void cleared() {
        RemovalCount.add(cache.size());
        ghosts.cleared(cache, bound);
    }

    @Override
    public void damaged() {
        ghosts = new Ghosts(cache.hasWeights(), footprint, random);
    }

    @Override
    public boolean operation(Operation operation, @Nullable Object key, long weight, long loadNanos) {
        Recording running = recording;
        return running != null && running.accept(operation, key, weight, loadNanos);
    }

    @Override
    public boolean wantsKeys() {
        return history != null;
    }

    @Override
    public void departed(Object key, RemovalReason cause, @Nullable String table, int tick) {
        if (history != null) {
            history.add(key, cause, table, tick);
        }
    }

    private void noteShortOfMemory() {
        long held = cache.totalWeight();
        if (DRIFT * (double) held < (double) bound.maxWeight() || hasOutgrown()) {
            changeBound(new Bound(ownBound.capacity(), held));
        }
    }

    private boolean hasOutgrown() {
        return isShortOfMemory() && (double) cache.totalWeight() > DRIFT * (double) bound.maxWeight();
    }

    private void sampleDeparture(int hash, long weight, GhostState state, int slot) {
        advanceWindowIfDue();

        Lifespan lifespan = slot >= 0 && state == GhostState.EVICTED ? Lifespan.of(slot, cache, cache.now()) : null;
        ghosts.sample(hash, Math.max(0, weight), state, lifespan, cache, bound);
    }

    private void missedGhost(int position) {
        Ghost ghost = ghosts.get(position);
        Lifespan lifespan = ghost.lifespan();
        long now = cache.now();
        if (ghost.state() == GhostState.INVALIDATED) {
            invalidatedMisses += ghost.count();
        } else if (ghost.state() == GhostState.EXPIRED || (lifespan != null && lifespan.isOver(now))) {
            expiredMisses += ghost.count();
        } else {
            capacityMisses += ghost.count();
            creditLargerBounds(position, lifespan == null ? 1 : lifespan.chanceStillFresh(now));
        }
    }

    private void creditLargerBounds(int position, double chance) {
        Ghost ghost = ghosts.get(position);
        ReuseListener listener = reuseListener;
        if (listener != null) {
            listener.reused(ghosts.weightToKeep(position, cache), ghost.count() * chance);
        }
        double scale = ghosts.scaleToKeep(position, cache, bound);
        // The present bound did lose the key, whatever room has been freed since, unless it was not the bound then.
        int first = ghost.state() == GhostState.EVICTED_BEFORE_RESIZE ? Curve.HALF : Curve.DOUBLE;
        for (int point = first; point < Curve.SCALES.size(); point++) {
            if (scale <= Curve.SCALES.get(point)) {
                window.addSavedMisses(point, ghost.count(), chance);
                return;
            }
        }
    }

    private void advanceWindowIfDue() {
        if (hasOutgrown()) {
            changeBound(ownBound);
        }
        int tick = cache.tick();
        if (tick - window.startTick() >= TICKS_PER_PERIOD && window.advance(cache.totals(), tick)) {
            sampleDensely();
        }
    }

    private void restartWindow() {
        window = new RecentTraffic(cache.totals(), cache.tick());
        adviser = new Adviser();
        sampleDensely();
    }

    private void sampleDensely() {
        hitStride.restart();
        ghosts.sampleDensely();
    }

    private static GhostState stateOf(RemovalReason cause) {
        return switch (cause) {
            case CAPACITY, NOT_STORED, WEIGHT, MEMORY -> GhostState.EVICTED;
            case OVERSIZED -> GhostState.REFUSED;
            case EXPIRED -> GhostState.EXPIRED;
            case EXPLICIT, CLEARED, REMOTE, REPLACED, TAG, TABLE, WRONG, DEPENDENCY -> GhostState.INVALIDATED;
        };
    }
}
