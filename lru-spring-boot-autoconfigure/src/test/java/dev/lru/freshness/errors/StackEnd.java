package dev.lru.freshness.errors;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.Callable;

/** Runs code with a chosen amount of stack left. */
final class StackEnd {

    private final Callable<?> work;
    private int framesLeft;
    private boolean ran;
    private Throwable failure;

    private StackEnd(int frames, Callable<?> work) {
        this.framesLeft = frames;
        this.work = work;
    }

    /** Returns what the work throws, or null. */
    static Throwable run(int smallFramesOfRoom, Callable<?> work) {
        StackEnd end = new StackEnd(smallFramesOfRoom, work);
        end.descend();
        if (!end.ran) {
            throw new AssertionError("The stack has no more room to give", catchThrowable(work::call));
        }
        return end.failure;
    }

    private void descend() {
        try {
            descend();
        } catch (StackOverflowError end) {
            // The way back up begins.
        }
        if (framesLeft-- == 0) {
            ran = true;
            try {
                work.call();
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
    }
}
