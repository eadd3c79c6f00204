package dev.lru.invalidation;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The link's intervals, all shares of the staleness bound. */
record Timing(long maxStalenessNanos) {

    static Timing of(Duration maxStaleness) {
        return new Timing(TimeUnit.NANOSECONDS.convert(maxStaleness));
    }

    /** The time between two heartbeats. */
    long heartbeatNanos() {
        return maxStalenessNanos / 5;
    }

    /** The silence that counts as lost touch. The rest of the bound is for a message in flight and for clearing. */
    long patienceNanos() {
        return 3 * heartbeatNanos();
    }

    /** The time without proof of touch after which a lookup clears. The rest is for a message in flight. */
    long deadlineNanos() {
        return 4 * heartbeatNanos();
    }

    /** How often the receiver looks for such silence. */
    long checkNanos() {
        return maxStalenessNanos / 20;
    }
}
