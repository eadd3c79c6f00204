package dev.lru.invalidation;

import dev.lru.core.load.Daemons;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Starts the link's threads, keeps them running through any failure, and ends them all. */
final class LinkThreads {

    private static final Log logger = LogFactory.getLog(LinkThreads.class);

    /** One round of a thread's work. */
    interface Round {

        /** Returns whether to go on. */
        boolean run() throws InterruptedException;
    }

    private final Daemons threads = new Daemons();
    private volatile boolean ended;

    /** Repeats the round on a new daemon thread. */
    void repeat(String role, Round round) {
        threads.factory("redis-" + role).newThread(() -> repeat(round)).start();
    }

    private void repeat(Round round) {
        boolean goOn = true;
        while (goOn && !ended) {
            try {
                goOn = runAndLog(round);
            } catch (InterruptedException | RuntimeException | Error unlogged) {
                // The staleness bound rests on these threads, so they outlive a lack of memory even in the log.
            }
        }
    }

    private static boolean runAndLog(Round round) throws InterruptedException {
        try {
            return round.run();
        } catch (RuntimeException | Error failure) {
            logger.error("Cache invalidation met a failure, and goes on", failure);
            return true;
        }
    }

    /** Interrupts every thread, and waits for them to finish. */
    void end(Duration timeout) {
        ended = true;
        threads.interrupt();
        threads.awaitEnd(timeout);
    }
}
