package dev.lru.verify;

/** How the check of one hit ended. */
public enum CheckOutcome {
    RIGHT,
    WRONG,
    /** The source has changed, but the entry has a lifetime that allows for this. */
    OUTDATED,
    /** Two fresh results differed from each other. */
    VARYING,
    /** A write may explain the mismatch, or the hit was in a transaction that had written. */
    DISCARDED,
    /** The method failed, or a value could not be read. */
    FAILED;

    /** Whether the hit counts as checked. */
    public boolean isVerdict() {
        return this != DISCARDED && this != FAILED;
    }
}
