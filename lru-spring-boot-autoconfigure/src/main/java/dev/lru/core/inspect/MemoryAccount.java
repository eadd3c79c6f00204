package dev.lru.core.inspect;

/**
 * One cache's side of a memory budget. While it is open, an entry's weight is its estimated bytes with its bookkeeping.
 * The value is on the heap already when it is written, so room is made after the write, by the writer.
 */
public interface MemoryAccount {

    /** Is called on the writer's thread, outside every lock. */
    interface Budget {

        /** A write of so many bytes has left the cache above its mark. */
        void exceeded(long written);

        /** A value is too heavy to be stored. */
        void refusing(long bytes);

        /** A write has ended in a cache whose entries may take far more than their estimates. */
        void mayHoldMore();
    }

    /** Starts to count. The cache's default capacity gives way to this one. */
    void open(int capacity);

    /** False once the cache has a bound of its own. */
    boolean isOpen();

    /** The bytes of the entries, as they were a moment ago. */
    long bytes();

    /** The number of entries, as it was a moment ago. */
    int size();

    /** The bytes that the cache takes when it is empty. */
    int fixedBytes();

    /** The bytes that the entries may reach before the budget hears of it. */
    long mark();

    void mark(long bytes);

    /** Evicts so many bytes, or what one turn allows, and leaves {@code spared} entries. Returns the bytes freed. */
    long evict(long bytes, int spared);
}
