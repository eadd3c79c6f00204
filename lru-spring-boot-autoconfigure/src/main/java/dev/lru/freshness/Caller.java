package dev.lru.freshness;

import dev.lru.core.internal.Loader;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the calling thread is in the middle of. When that is nothing, it holds only JDK types, which pin no class loader. */
public final class Caller {

    private static final int CALL = 0;
    private static final int TRANSACTION = 1;
    private static final int DELEGATION = 2;
    private static final int MISSES = 3;
    private static final int DROPPED_MISSES = 4;
    private static final int REQUEST = 5;

    private static final ThreadLocal<@Nullable Object[]> STATE = ThreadLocal.withInitial(() -> new Object[6]);

    private Caller() {}

    /** Whether the thread reads what everybody reads, and for no load: then a hit is all that there is to do. */
    static boolean isPlainReader() {
        @Nullable Object[] state = STATE.get();
        return state[CALL] == null
                && state[DELEGATION] == null
                && !(state[TRANSACTION] instanceof Transaction open && open.hasChanges());
    }

    /** The innermost call whose method is running on this thread. */
    public static @Nullable Call call() {
        return (Call) STATE.get()[CALL];
    }

    static @Nullable Object within(Call call, Loader.Body body) throws Throwable {
        @Nullable Object[] state = STATE.get();
        Object outer = state[CALL];
        Object delegation = state[DELEGATION];
        state[CALL] = call;
        state[DELEGATION] = null;
        try {
            return body.run();
        } finally {
            state[CALL] = outer;
            state[DELEGATION] = delegation;
        }
    }

    static @Nullable Delegation delegation() {
        return (Delegation) STATE.get()[DELEGATION];
    }

    /** Runs an operation on a cache that may wrap one of ours, and hands what reaches ours to the delegation. */
    public static void delegating(@Nullable Delegation delegation, Runnable operation) {
        @Nullable Object[] state = STATE.get();
        Object outer = state[DELEGATION];
        state[DELEGATION] = delegation;
        try {
            operation.run();
        } finally {
            state[DELEGATION] = outer;
        }
    }

    /** The transaction that began last and is not over, even if it is suspended. */
    public static @Nullable Transaction innermostTransaction() {
        @Nullable Object[] state = STATE.get();
        while (state[TRANSACTION] instanceof Transaction innermost) {
            if (!innermost.binding().isOver()) {
                return innermost;
            }
            state[TRANSACTION] = innermost.outer;
            // In case an Error kept its end from being reported.
            innermost.finish(false, () -> true);
        }
        return null;
    }

    public static void leaveEndedTransactions() {
        Transaction unused = innermostTransaction();
    }

    /** The known transaction that the thread's work belongs to. */
    public static @Nullable Transaction transaction() {
        Transaction innermost = innermostTransaction();
        return innermost != null && innermost.isSuspended() ? innermost.enclosing() : innermost;
    }

    /** Makes this the innermost transaction, until it is over. */
    public static void enter(Transaction transaction) {
        transaction.outer = innermostTransaction();
        STATE.get()[TRANSACTION] = transaction;
    }

    /** The thread's {@link RecentMisses}. */
    @SuppressWarnings("unchecked")
    static @Nullable Map<Long, long[]> misses() {
        return (Map<Long, long[]>) STATE.get()[MISSES];
    }

    static void misses(Map<Long, long[]> misses) {
        STATE.get()[MISSES] = misses;
    }

    static long @Nullable [] droppedMisses() {
        return (long[]) STATE.get()[DROPPED_MISSES];
    }

    static void droppedMisses(long[] dropped) {
        STATE.get()[DROPPED_MISSES] = dropped;
    }

    /** Says that the thread now works for somebody else, whose puts do not follow the misses so far. */
    public static void beginRequest() {
        @Nullable Object[] state = STATE.get();
        state[MISSES] = null;
        state[DROPPED_MISSES] = null;
        state[REQUEST] = Moments.now();
    }

    /** The moment at which the thread's latest web request began, or 0. */
    public static long requestBegunAt() {
        return STATE.get()[REQUEST] instanceof Long moment ? moment : 0;
    }
}
