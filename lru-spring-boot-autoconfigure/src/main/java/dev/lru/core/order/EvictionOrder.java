package dev.lru.core.order;

/**
 * Chooses which entry goes when room is needed. It follows one {@link RecencyList}, which the engine keeps. Every
 * method runs under the engine's lock, so none may take time in proportion to the cache's size.
 */
@FunctionalInterface
public interface EvictionOrder {

    /** The load time of a value that was put, or whose load was not timed. */
    long UNTIMED = -1;

    /** The slot to evict from a cache that is not empty. It is the newest only if there is no other. */
    int victim();

    /**
     * A key that was absent is now the newest in the list.
     *
     * @param hash 31 bits, of which the high ones are the best spread
     * @param weight 1 in a cache with no weight bound
     */
    default void added(int slot, int hash, long weight, long loadNanos) {}

    /** A hit or a write is about to make this entry the newest. */
    default void promoting(int slot) {}

    /** The newest entry has a new value. */
    default void replaced(int slot, long weight, long loadNanos) {}

    /** An entry is about to leave the list: as a victim, or because it expired or was invalidated. */
    default void removing(int slot, int hash, boolean victim) {}

    /** An entry has a new slot number, already so in the list. */
    default void moved(int from, int to) {}

    /** Every slot in use is now below this number. */
    default void truncate(int slots) {}
}
