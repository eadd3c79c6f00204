package dev.lru.invalidation;

/**
 * What one instance tells the others. With an empty batch it is a heartbeat.
 *
 * <p>Both times are on the sender's own monotonic clock. Others use only their difference, so clocks need not agree.
 *
 * @param sender a random number, new for each start of an instance
 * @param earlier how many messages with writes the sender made, or gave up, before this one
 * @param madeAtNanos when the sender made this message
 * @param earlierAtNanos when it made the last of the earlier ones
 * @param leaving whether the sender has sent all of its writes and is stopping
 */
record Message(long sender, long earlier, long madeAtNanos, long earlierAtNanos, boolean leaving, Batch batch) {

    boolean isHeartbeat() {
        return batch.isEmpty();
    }

    /** The {@link #earlier} that the sender's next message will carry. */
    long sequence() {
        return isHeartbeat() ? earlier : earlier + 1;
    }
}
