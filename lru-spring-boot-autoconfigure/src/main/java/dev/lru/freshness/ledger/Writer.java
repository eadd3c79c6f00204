package dev.lru.freshness.ledger;

/** Whoever writes to the {@link Ledger} or asks it. A writer's own writes do not count against it. */
public interface Writer {

    Writer NOBODY = new Writer() {};

    /** Hears that its write took the place of the label's write at the earlier moment, or of none if that is 0. */
    default void wrote(long moment, long displaced) {}

    /** The moment of the latest write that counts, given that of the label's latest write. */
    default long excusing(long moment) {
        return moment;
    }
}
