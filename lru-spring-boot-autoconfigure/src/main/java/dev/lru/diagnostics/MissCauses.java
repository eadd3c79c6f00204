package dev.lru.diagnostics;

/**
 * The misses since the counts were reset, by what had happened to the key. Exact under light traffic, and estimated
 * from samples under heavy traffic. The four add up to the misses.
 *
 * @param firstTime never held, or too long ago to remember
 * @param capacity evicted or refused for lack of room, and not yet due to expire
 * @param expired past its lifetime, whether or not it was evicted first
 * @param invalidated evicted or cleared on request, here or by another instance
 */
public record MissCauses(long firstTime, long capacity, long expired, long invalidated) {

    /** What the estimates leave of the misses is first-time; estimates that overshoot are scaled down. */
    static MissCauses of(long misses, long capacity, long expired, long invalidated) {
        double fit = Math.min(1, (double) misses / Math.max(1, capacity + expired + invalidated));
        long forCapacity = Math.round(fit * capacity);
        long forExpiry = Math.round(fit * (capacity + expired)) - forCapacity;
        long known = Math.round(fit * (capacity + expired + invalidated));
        return new MissCauses(misses - known, forCapacity, forExpiry, known - forCapacity - forExpiry);
    }
}
