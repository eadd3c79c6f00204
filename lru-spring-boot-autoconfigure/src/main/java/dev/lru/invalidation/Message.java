package dev.lru.invalidation;

import java.util.List;

/**
 * What one instance tells the others. With no evictions it is a heartbeat.
 *
 * <p>Both times are on the sender's own monotonic clock. Others use only their difference, so clocks need not agree.
 *
 * @param sender a random number, new for each start of an instance
 * @param earlier how many messages with writes the sender made, or gave up, before this message
 * @param madeAtNanos when the sender made this message
 * @param earlierAtNanos when the sender made the last of the earlier messages
 * @param leaving whether the sender has sent all of its writes and is stopping
 */
record Message(
        long sender, long earlier, long madeAtNanos, long earlierAtNanos, boolean leaving, List<Eviction> evictions) {

    boolean isHeartbeat() {
        return evictions.isEmpty();
    }

    /** The {@link #earlier} that the sender's next message will carry. */
    long sequence() {
        return isHeartbeat() ? earlier : earlier + 1;
    }
}
