package dev.lru.diagnostics;

import java.util.SplittableRandom;

/**
 * Spaces the samples of a stream of events: every event at first, then ever fewer. A sample stands for all the events
 * since the one before. The gap grows with the events seen, so the relative error stays level while the cost falls.
 */
final class Stride {

    private final int denseEvents;
    private final SplittableRandom random;
    private long events;

    Stride(int denseEvents, SplittableRandom random) {
        this.denseEvents = denseEvents;
        this.random = random;
    }

    /** The number of events until the next sample, which is on average at most {@code widest}. */
    int next(int widest) {
        int mean = mean(widest);
        // A fixed gap could fall in step with a loop in the traffic.
        int gap = mean < 2 ? 1 : mean / 2 + random.nextInt(mean + 1);
        events += gap;
        return gap;
    }

    int mean(int widest) {
        return (int) Math.max(1, Math.min(events / denseEvents, widest));
    }

    /** Counts events that were sampled by other means. */
    void count(int more) {
        events += more;
    }

    void fade(double kept) {
        events = (long) (kept * (double) events);
    }

    void restart() {
        events = 0;
    }
}
