package dev.lru.cache.transaction;

import dev.lru.core.internal.Window;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How the latest reactive transactions ended. A subscriber cannot see which of them began further up its own pipeline,
 * so it asks about all that began since {@link Window#latestNumber()} had some value. A wrong yes costs a miss.
 */
public final class ReactiveOutcomes {

    private static final AtomicLong COMMITTED = new AtomicLong();
    private static final AtomicLong ROLLED_BACK_QUIETLY = new AtomicLong();

    private ReactiveOutcomes() {}

    /** Whether one that is not read-only has, or may have, committed. */
    public static boolean committedAfter(long number) {
        return COMMITTED.get() > number;
    }

    /** Whether one was marked rollback-only. Any other rollback reaches its subscriber as an error. */
    public static boolean rolledBackQuietlyAfter(long number) {
        return ROLLED_BACK_QUIETLY.get() > number;
    }

    static void noteCommit(Transaction transaction) {
        COMMITTED.accumulateAndGet(transaction.window().number, Math::max);
    }

    static void noteQuietRollback(Transaction transaction) {
        ROLLED_BACK_QUIETLY.accumulateAndGet(transaction.window().number, Math::max);
    }
}
