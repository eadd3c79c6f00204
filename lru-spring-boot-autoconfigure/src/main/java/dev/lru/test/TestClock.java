package dev.lru.test;

import dev.lru.core.LruClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until a test advances it. Thread-safe, and usable without Spring. */
public final class TestClock implements LruClock {

    private final AtomicLong nanos = new AtomicLong();

    /**
     * Moves time forward.
     *
     * @throws IllegalArgumentException if the duration is negative
     */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back, but was advanced by " + duration);
        }
        nanos.addAndGet(duration.toNanos());
    }

    @Override
    public long nanoTime() {
        return nanos.get();
    }
}
