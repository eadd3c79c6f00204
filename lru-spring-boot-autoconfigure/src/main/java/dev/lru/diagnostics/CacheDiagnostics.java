package dev.lru.diagnostics;

import dev.lru.core.internal.Engine;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers questions about one cache. Thread-safe, and no question changes the cache's order or counts. */
public final class CacheDiagnostics {

    private final Engine<?, ?> engine;
    private final @Nullable RemovalHistory history;
    private final TrafficObserver observer;
    private volatile @Nullable Recording recording;

    CacheDiagnostics(Engine<?, ?> engine, boolean keepsHistory) {
        this.engine = engine;
        history = keepsHistory ? new RemovalHistory(engine::nanosSince) : null;
        observer = new TrafficObserver(engine, history);
        engine.observe(observer);
    }

    public Bound bound() {
        return observer.bound();
    }

    public Curve curve() {
        return engine.whileLocked(observer::curve);
    }

    public Analysis analyze() {
        return engine.whileLocked(observer::analyze);
    }

    /** The last removal of the key that has this {@link KeyText}, if the history reaches back to it. */
    public Optional<Removal> lastRemoval(String keyText) {
        if (history == null) {
            return Optional.empty();
        }
        // Any look drops the expired entries, and so brings them into the history.
        int unused = engine.size();
        return history.latest(keyText);
    }

    /** Starts to record so many operations, in place of any earlier recording. 0 only stops the running one. */
    public synchronized void record(int operations) {
        engine.tap(null);
        recording().ifPresent(Recording::stop);
        if (operations > 0) {
            Recording started = new Recording(engine, bound(), operations);
            recording = started;
            engine.tap(started);
        }
    }

    /** The latest recording, finished or not. */
    public Optional<Recording> recording() {
        return Optional.ofNullable(recording);
    }
}
