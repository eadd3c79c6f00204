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

    /** The window number of this thread's latest failed transaction. A JDK type pins no class loader. */
    private static final ThreadLocal<Long> ROLLED_BACK = ThreadLocal.withInitial(() -> 0L);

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
    static @Nullable Transaction known() {
        return Window.anyOpen() ? CURRENT.get() : null;
    }

    /** Whether a transaction that this thread began since {@link Window#latestNumber()} was this has failed. */
    public static boolean rolledBackAfter(long number) {
        return Window.latestNumber() != number && ROLLED_BACK.get() > number;
    }

    /** Makes this the thread's transaction, and returns the one before. */
    static @Nullable Transaction bind(@Nullable Transaction transaction) {
        Transaction before = CURRENT.get();
        CURRENT.set(transaction);
        return before;
    }

    static void noteRolledBack(Transaction transaction) {
        ROLLED_BACK.set(Math.max(ROLLED_BACK.get(), transaction.window().number));
    }
}
