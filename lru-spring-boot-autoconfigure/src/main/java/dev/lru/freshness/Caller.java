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
    private static final int LAST_MISS = 5;
    private static final int REQUEST = 6;

    private static final ThreadLocal<@Nullable Object[]> STATE = ThreadLocal.withInitial(() -> new Object[7]);

    private final @Nullable Object[] state = STATE.get();

    private Caller() {}

    /** It is for this thread alone. Finding its state costs a tenth of a hit, so busy paths pass it on. */
    public static Caller current() {
        return new Caller();
    }

    /** Whether the thread reads what everybody reads, and for no load: then a hit is all that there is to do. */
    boolean isPlainReader() {
        return state[CALL] == null
                && state[DELEGATION] == null
                && !(state[TRANSACTION] instanceof Transaction open && open.hasChanges());
    }

    /** The innermost call whose method is running on this thread. */
    public @Nullable Call call() {
        return (Call) state[CALL];
    }

    @Nullable
    Object within(Call call, Loader.Body body) throws Throwable {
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

    @Nullable
    Delegation delegation() {
        return (Delegation) state[DELEGATION];
    }

    /** Runs an operation on a cache that may wrap one of ours, and hands what reaches ours to the delegation. */
    public void delegating(@Nullable Delegation delegation, Runnable operation) {
        Object outer = state[DELEGATION];
        state[DELEGATION] = delegation;
        try {
            operation.run();
        } finally {
            state[DELEGATION] = outer;
        }
    }

    /** The transaction that began last and is not over, even if it is suspended. */
    public @Nullable Transaction innermostTransaction() {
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

    public void leaveEndedTransactions() {
        Transaction unused = innermostTransaction();
    }

    /** The known transaction that the thread's work belongs to. */
    public @Nullable Transaction transaction() {
        Transaction innermost = innermostTransaction();
        return innermost != null && innermost.isSuspended() ? innermost.enclosing() : innermost;
    }

    /** Makes this the innermost transaction, until it is over. */
    public void enter(Transaction transaction) {
        transaction.outer = innermostTransaction();
        state[TRANSACTION] = transaction;
    }

    /** The thread's {@link RecentMisses}. */
    @SuppressWarnings("unchecked")
    @Nullable
    Map<Long, long[]> misses() {
        return (Map<Long, long[]>) state[MISSES];
    }

    void misses(Map<Long, long[]> misses) {
        state[MISSES] = misses;
    }

    long @Nullable [] lastMiss() {
        return (long[]) state[LAST_MISS];
    }

    void lastMiss(long[] miss) {
        state[LAST_MISS] = miss;
    }

    long @Nullable [] droppedMisses() {
        return (long[]) state[DROPPED_MISSES];
    }

    void droppedMisses(long[] dropped) {
        state[DROPPED_MISSES] = dropped;
    }

    /** Says that the thread now works for somebody else, whose puts do not follow the misses so far. */
    public void beginRequest() {
        state[LAST_MISS] = null;
        state[MISSES] = null;
        state[DROPPED_MISSES] = null;
        state[REQUEST] = Moments.now();
    }

    /** The moment at which the thread's latest web request began, or 0. */
    public long requestBegunAt() {
        return state[REQUEST] instanceof Long moment ? moment : 0;
    }
}
