package dev.lru.diagnostics;

import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Answers questions about one cache. Thread-safe, and no question changes the cache's order or counts. */
public final class CacheDiagnostics {

    private final Inspection cache;
    private final @Nullable RemovalHistory history;
    private final Footprint footprint;
    private final TrafficObserver observer;

    CacheDiagnostics(Inspection cache, boolean keepsHistory, LongSupplier allowedBytes) {
        this.cache = cache;
        footprint = new Footprint(allowedBytes);
        history = keepsHistory ? new RemovalHistory(cache::nanosSince, footprint) : null;
        boolean exactOrder = cache.keepRecent().isAll();
        observer = cache.read(state -> new TrafficObserver(state, exactOrder, history, footprint));
        cache.listen(observer);
    }

    /** The cache's own bound, whatever a memory budget leaves of it. */
    public Bound bound() {
        return observer.ownBound();
    }

    /** About how much memory these diagnostics take, a recording aside. It takes no lock. */
    public long bytes() {
        return footprint.bytes();
    }

    /** Keeps as much detail as fits in about so many bytes, but never less than a curve needs. */
    public void limitMemory(LongSupplier bytes) {
        footprint.limit(bytes);
    }

    public void followReuse(ReuseListener listener) {
        observer.reuseListener = listener;
    }

    /** Discounts the hits sampled so far to this share, so that hits are sampled more densely again. */
    public void fadeSamples(double kept) {
        cache.read(state -> {
            observer.fadeSamples(kept);
            return state;
        });
    }

    public Curve curve() {
        return cache.read(state -> observer.curve());
    }

    public Analysis analyze() {
        return cache.read(state -> observer.analyze());
    }

    /** The last removal of the key that has this {@link KeyText}, if the history reaches back to it. */
    public Optional<Removal> lastRemoval(String keyText) {
        if (history == null) {
            return Optional.empty();
        }
        // Any look drops the expired entries, and so brings them into the history.
        int unused = cache.read(CacheState::size);
        return history.latest(keyText);
    }

    /** Starts to record so many operations, in place of any earlier recording. 0 only stops the running one. */
    public synchronized void record(int operations) {
        recording().ifPresent(Recording::stop);
        if (operations > 0) {
            observer.recording = cache.read(state -> new Recording(state, cache.timeBounds(), bound(), operations));
            cache.showOperations();
        }
    }

    /** The latest recording, finished or not. */
    public Optional<Recording> recording() {
        return Optional.ofNullable(observer.recording);
    }
}
