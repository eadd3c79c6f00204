package dev.lru.freshness.spring;

import org.jspecify.annotations.Nullable;

/** A transaction manager that Spring only fronts for. No type of JTA appears here, as that is optional. */
interface ExternalManager {

    /** What stands for the calling thread's transaction, or null. */
    @Nullable
    Object current();

    /** Has the thread enter its transaction, if that began unseen. */
    void adopt();
}
