package dev.lru.budget;

import dev.lru.budget.Share.Reason;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.MemoryAccount;
import dev.lru.diagnostics.CacheDiagnostics;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One cache in a budget. */
final class Member implements MemoryAccount.Budget {

    /** No cache's share falls below an even share divided by this. */
    static final int LEAST_SHARES_IN_EVEN_SHARE = 8;

    static final long UNPLANNED = -1;

    /** After so many rounds without an eviction, a cache counts as having all the room that it needs. */
    private static final int CALM_ROUNDS = 8;

    final MemoryAccount account;
    final CacheDiagnostics diagnostics;

    /** Null under a ceiling. */
    @Nullable
    Demand demand;

    volatile long planned = UNPLANNED;

    private final MemoryBudget budget;
    private final String name;
    private final Inspection inspection;
    private final AtomicBoolean toldOfRefusal = new AtomicBoolean();
    private final AtomicBoolean toldOfHeap = new AtomicBoolean();
    private volatile @Nullable HeapGuard guard;
    private volatile boolean hasLeast;
    private volatile int roundsSinceEviction = CALM_ROUNDS;

    Member(MemoryBudget budget, String name, Inspection inspection, CacheDiagnostics diagnostics, long heaviest) {
        this.budget = budget;
        this.name = name;
        this.inspection = inspection;
        this.diagnostics = diagnostics;
        account = inspection.account(this, heaviest);
    }

    void followDemand(long budgetBytes) {
        demand = new Demand(inspection, diagnostics, new Sizes(budgetBytes));
    }

    long share(long even) {
        long share = planned;
        return share == UNPLANNED ? even : share;
    }

    /** The bytes above its share. A cache that holds no more than the least share comes after every other. */
    long surplus(long even) {
        long held = account.bytes();
        return held > even / LEAST_SHARES_IN_EVEN_SHARE ? held - share(even) : held - 2 * budget.bytes();
    }

    /** The value that has just been written stays. */
    int sparedFor(Member writer) {
        return this == writer ? 1 : 0;
    }

    long evict(long bytes, int spared) {
        roundsSinceEviction = 0;
        return account.evict(bytes, spared);
    }

    void assign(long share, boolean isLeast) {
        hasLeast = isLeast;
        planned = share;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost eviction only misnames a reason until the next one.
    void endRound() {
        roundsSinceEviction = Math.min(CALM_ROUNDS, roundsSinceEviction + 1);
    }

    Reason reason() {
        if (demand == null) {
            return Reason.CEILING;
        }
        if (roundsSinceEviction == CALM_ROUNDS) {
            return Reason.FITS;
        }
        if (planned == UNPLANNED) {
            return Reason.EVEN;
        }
        return hasLeast ? Reason.MINIMUM : Reason.SAVES_TIME;
    }

    long overhead() {
        return account.fixedBytes() + diagnostics.bytes() + (demand == null ? 0 : Demand.BYTES);
    }

    @Override
    public void exceeded(long written) {
        budget.makeRoom(this, written);
    }

    @Override
    public void mayHoldMore() {
        HeapGuard known = guard;
        if (known == null) {
            known = new HeapGuard(new Heap());
            guard = known;
        }
        int size = account.size();
        int spared = known.entriesToKeep(size);
        if (spared < size) {
            Inspection.beforeListeners(() -> evict(Long.MAX_VALUE, spared));
            if (!toldOfHeap.getAndSet(true)) {
                budget.tellOfFullHeap(name);
            }
        }
    }

    @Override
    public void refusing(long bytes) {
        if (!toldOfRefusal.getAndSet(true)) {
            budget.tellOfRefusal(name, bytes);
        }
    }
}
