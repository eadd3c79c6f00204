package dev.lru.cache.transaction;

import dev.lru.core.internal.Window;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Finds the calling thread's transaction. It works without spring-tx, where there never is one. */
public final class Transactions {

    public static final boolean SUPPORTED = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            Transactions.class.getClassLoader());

    private static final ThreadLocal<@Nullable Transaction> CURRENT = new ThreadLocal<>();

    /** Window numbers of this thread's latest transactions. A JDK type, so a pooled thread pins no class loader. */
    private static final ThreadLocal<long[]> LATEST = ThreadLocal.withInitial(() -> new long[2]);

    private static final int BEGUN = 0;
    private static final int ROLLED_BACK = 1;

    private Transactions() {}

    /** This thread's transaction, or null. */
    public static @Nullable Transaction current() {
        Transaction transaction = known();
        return transaction != null || !SUPPORTED ? transaction : ThreadBinding.adopt();
    }

    /** This thread's transaction if it could read anything other than the committed entries, or null. */
    public static @Nullable Transaction currentWithChanges() {
        Transaction transaction = known();
        return transaction != null && transaction.hasChanges() ? transaction : null;
    }

    /** Every known transaction has an open window, so with none open the thread need not be asked. */
    private static @Nullable Transaction known() {
        return Window.anyOpen() ? CURRENT.get() : null;
    }

    /** Whether this thread has begun a transaction since {@link Window#latestNumber()} had the given value. */
    public static boolean begunAfter(long number) {
        return Window.latestNumber() != number && LATEST.get()[BEGUN] > number;
    }

    /** Whether a transaction that this thread began since then has failed to commit. */
    public static boolean rolledBackAfter(long number) {
        return LATEST.get()[ROLLED_BACK] > number;
    }

    /** Makes this the thread's transaction, and returns the one before. */
    static @Nullable Transaction bind(@Nullable Transaction transaction) {
        Transaction before = CURRENT.get();
        CURRENT.set(transaction);
        return before;
    }

    static void noteBegun(Transaction transaction) {
        LATEST.get()[BEGUN] = transaction.window().number;
    }

    static void noteRolledBack(Transaction transaction) {
        long[] latest = LATEST.get();
        latest[ROLLED_BACK] = Math.max(latest[ROLLED_BACK], transaction.window().number);
    }
}
