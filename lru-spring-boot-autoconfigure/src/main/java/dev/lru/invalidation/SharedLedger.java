package dev.lru.invalidation;

import java.time.Duration;

/**
 * The ledger in Redis by which shared values are judged, as the link sees it. The link tells the ledger of every write,
 * and of every case in which a write may have been lost.
 */
public interface SharedLedger {

    /** A message that went through the ledger begins with this byte, followed by the ledger's position. */
    byte POSITIONED = 'P';

    int POSITION_BYTES = 2 * Long.BYTES;

    /** Joins the other instances, waiting for that no longer than the limit. */
    void start(Duration limit);

    void stop(Duration limit);

    /** Notes a write of this instance. No later lookup finds a value that rests on the label. It never blocks. */
    void recordOwn(long label);

    /** Notes a write that its own instance has not recorded. */
    void recordForeign(long label);

    /** Voids every shared value. Each instance then clears its caches, which may hold copies. */
    void voidAll();

    /** Sends what has been noted, and does not wait for the reply. */
    void flush();

    /** Records the labels and publishes the message, in one step. Returns false if that is not confirmed. */
    boolean announce(long[] labels, byte[] message) throws InterruptedException;

    /** Whether the position is one of the ledger that this instance uses. */
    boolean knows(byte[] position);

    /** Says that every message up to the position has been applied to this instance's caches. */
    void reached(byte[] position);
}
