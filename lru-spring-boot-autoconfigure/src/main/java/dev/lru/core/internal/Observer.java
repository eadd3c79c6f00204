package dev.lru.core.internal;

/**
 * Follows one cache's traffic. All but {@link #departed} run under the engine's lock, in the order in which the
 * operations took effect, so they must be quick and must not throw.
 *
 * <p>A hash is {@link Engine#hash}: 31 bits, of which the high ones are the best spread. A tick is {@link
 * Engine#tick}. A weight is 1 without a weight bound.
 */
public interface Observer {

    /** Called when the observer is attached, and after each resize. */
    void bounded(int capacity, long maxWeight);

    void missed(int hash);

    /** Takes the place of {@link #missed} when the key is still held, but expired or due for its refresh. */
    void missedStale();

    /**
     * Shows a hit before it moves its entry. Returns the number of hits until the next call, at least 1. The first hit
     * after {@link #bounded} or {@link #reset} is always shown.
     */
    int sampledHit(int slot, Recency recency);

    /** A key that was absent has been written. */
    void stored(int hash, long weight);

    /**
     * A key is gone, for any cause but {@link Departure#REPLACED}. Its slot is still held during the call. If the key
     * was absent, the slot is -1, and so is the weight. For a refusal, the weight is the refused one.
     */
    void removed(int hash, long weight, Departure cause, int tick, int slot);

    /** Every entry is about to go. This must not take time in proportion to their number. */
    void cleared(Departure cause, Recency held, int tick);

    /** The counts were set to zero. */
    void reset();

    /** Asked once, when the observer is attached. */
    boolean wantsKeys();

    /** Follows {@link #removed}, and {@link #cleared} for the newest keys, outside the lock. */
    void departed(Object key, Departure cause, int tick);
}
