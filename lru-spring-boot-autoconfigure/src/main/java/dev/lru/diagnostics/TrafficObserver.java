package dev.lru.diagnostics;

import dev.lru.core.LruStats;
import dev.lru.core.internal.Departure;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Observer;
import dev.lru.core.internal.Recency;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's traffic into its curve and its miss causes. Guarded by the engine's lock, but for the history. An
 * event that is not sampled costs a counter or a look at one bucket; everything else is kept out of those paths.
 */
final class TrafficObserver implements Observer {

    private static final int DENSE_HITS = 4_096;
    private static final int WIDEST_HIT_GAP = 8_192;
    private static final int TICKS_PER_PERIOD = 36_000; // an hour

    private final Engine<?, ?> engine;
    private final @Nullable RemovalHistory history;
    // Seeded, so that the same traffic always gives the same curve.
    private final SplittableRandom random = new SplittableRandom(0);
    private final Stride hitStride = new Stride(DENSE_HITS, random);
    private final HitDepth hitDepth = new HitDepth(random);
    private final Ghosts ghosts;

    private volatile Bound bound;
    private Window window;
    private long capacityMisses;
    private long expiredMisses;
    private long invalidatedMisses;

    TrafficObserver(Engine<?, ?> engine, @Nullable RemovalHistory history) {
        this.engine = engine;
        this.history = history;
        bound = new Bound(engine.capacity(), engine.maxWeight());
        ghosts = new Ghosts(bound.limitsWeight(), random);
        window = new Window(engine.totals(), engine.tick());
    }

    Bound bound() {
        return bound;
    }

    Curve curve() {
        advanceWindowIfDue();
        return window.curve(engine.lockedTotals(), bound);
    }

    Analysis analyze() {
        LruStats stats = engine.lockedStats();
        Recency held = engine.lockedRecency();
        return new Analysis(
                stats,
                MissCauses.of(stats.misses(), capacityMisses, expiredMisses, invalidatedMisses),
                curve(),
                bound.scaleToHold(held.size(), (double) held.totalWeight()));
    }

    @Override
    public void bounded(int capacity, long maxWeight) {
        bound = new Bound(capacity, maxWeight);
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
    public int sampledHit(int slot, Recency recency) {
        advanceWindowIfDue();
        int gap = hitStride.next(WIDEST_HIT_GAP);
        window.current().addHits(gap, hitDepth.fitsInHalf(slot, recency, bound));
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
    public void removed(int hash, long weight, Departure cause, int tick, int slot) {
        if (slot < 0) {
            if (fateOf(cause) == Fate.INVALIDATED) {
                ghosts.invalidate(hash);
                return;
            }
            // A write that was turned away: the key came and went.
            ghosts.forget(hash);
        }
        if (ghosts.isSampleDue()) {
            sampleDeparture(hash, weight, fateOf(cause), slot);
        }
    }

    @Override
    public void cleared(Departure cause, Recency held, int tick) {
        ghosts.cleared(held, bound);
    }

    @Override
    public boolean wantsKeys() {
        return history != null;
    }

    @Override
    public void departed(Object key, Departure cause, int tick) {
        if (history != null) {
            history.add(key, cause, tick);
        }
    }

    private void sampleDeparture(int hash, long weight, Fate fate, int slot) {
        advanceWindowIfDue();
        Recency held = engine.lockedRecency();
        Lifespan lifespan = slot >= 0 && fate == Fate.EVICTED ? Lifespan.of(slot, held, engine.now()) : null;
        ghosts.sample(hash, Math.max(0, weight), fate, lifespan, held, bound);
    }

    private void missedGhost(int position) {
        Ghost ghost = ghosts.get(position);
        Lifespan lifespan = ghost.lifespan();
        long now = engine.now();
        if (ghost.fate() == Fate.INVALIDATED) {
            invalidatedMisses += ghost.count();
        } else if (ghost.fate() == Fate.EXPIRED || (lifespan != null && lifespan.isOver(now))) {
            expiredMisses += ghost.count();
        } else {
            capacityMisses += ghost.count();
            creditLargerBounds(position, lifespan == null ? 1 : lifespan.chanceStillFresh(now));
        }
    }

    private void creditLargerBounds(int position, double chance) {
        Ghost ghost = ghosts.get(position);
        double scale = ghosts.scaleToKeep(position, engine.lockedRecency(), bound);
        // The present bound did lose the key, whatever room has been freed since, unless it was not the bound then.
        int first = ghost.fate() == Fate.EVICTED_BEFORE_RESIZE ? Curve.HALF : Curve.DOUBLE;
        for (int point = first; point < Curve.SCALES.size(); point++) {
            if (scale <= Curve.SCALES.get(point)) {
                window.current().addSavedMisses(point, ghost.count(), chance);
                return;
            }
        }
    }

    private void advanceWindowIfDue() {
        int tick = engine.tick();
        if (tick - window.current().startTick() >= TICKS_PER_PERIOD && window.advance(engine.lockedTotals(), tick)) {
            sampleDensely();
        }
    }

    private void restartWindow() {
        window = new Window(engine.lockedTotals(), engine.tick());
        sampleDensely();
    }

    private void sampleDensely() {
        hitStride.restart();
        ghosts.sampleDensely();
    }

    private static Fate fateOf(Departure cause) {
        return switch (cause) {
            case CAPACITY, WEIGHT -> Fate.EVICTED;
            case OVERSIZED -> Fate.REFUSED;
            case EXPIRED -> Fate.EXPIRED;
            case EXPLICIT, CLEARED, REMOTE, REPLACED -> Fate.INVALIDATED;
        };
    }
}
