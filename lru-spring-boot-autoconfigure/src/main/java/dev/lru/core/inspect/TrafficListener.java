package dev.lru.core.inspect;

import org.jspecify.annotations.Nullable;

/**
 * Follows one cache's traffic. All but {@link #departed} run under the engine's lock, in the order in which the
 * operations took effect, so they must be quick and must not throw.
 *
 * <p>A hash has 31 bits, of which the high ones are the best spread. For weights, see {@link CacheState#hasWeights}.
 */
public interface TrafficListener {

    enum Operation {
        GET,
        PUT,
        REMOVE,
        CLEAR
    }

    /** Called when the listener is attached, and after each resize. */
    void bounded(int capacity, long maxWeight);

    void missed(int hash);

    /** Takes the place of {@link #missed} when the key is still held, but expired or due for its refresh. */
    void missedStale();

    /**
     * Shows a hit before it moves its entry. Returns the number of hits until the next call, at least 1. The first hit
     * after {@link #bounded} or {@link #reset} is always shown.
     */
    int sampledHit(int slot);

    /** A key that was absent has been written. */
    void stored(int hash, long weight);

    /**
     * A key is gone, for any reason but {@link RemovalReason#REPLACED}. Its slot is still held during the call. If the
     * key was absent, the slot is -1, and so is the weight. For a refusal, the weight is the refused one.
     */
    void removed(int hash, long weight, RemovalReason reason, int slot);

    /** Every entry is about to go. This must not take time in proportion to their number. */
    void cleared();

    /** An error ended a turn, perhaps inside this listener. The cache is empty again. */
    void damaged();

    /** The counts were set to zero. */
    void reset();

    /**
     * Follows {@link Inspection#showOperations}. A get that missed has the weight -1. Returns false to be shown no
     * more.
     */
    boolean operation(Operation operation, @Nullable Object key, long weight, long loadNanos);

    /** Whether to call {@link #departed}. Asked once, when the listener is attached. */
    boolean wantsKeys();

    /**
     * Follows {@link #removed}, and {@link #cleared} for the newest keys, beside the removal listeners.
     *
     * @param table for {@link RemovalReason#TABLE}, its name if that is known
     */
    void departed(Object key, RemovalReason reason, @Nullable String table, int tick);
}
