package dev.lru.core;

/** The monotonic time by which entries age. */
@FunctionalInterface
public interface LruClock {

    /** {@link System#nanoTime()}. */
    LruClock SYSTEM = System::nanoTime;

    /** Nanoseconds since any fixed origin. Never goes back. */
    long nanoTime();
}
