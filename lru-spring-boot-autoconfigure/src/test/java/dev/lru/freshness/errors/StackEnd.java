package dev.lru.freshness.errors;

import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(end.ran).as("the stack has that much room").isTrue();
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
