package dev.lru.core.internal;

import dev.lru.core.LruStats;
import dev.lru.core.inspect.LoadTotals;
import dev.lru.core.order.EvictionOrder;

/** One cache's counts. Guarded by the engine's lock. */
final class Counts {

    /** Reading the clock twice would add a tenth to a load that is quicker than this. */
    private static final long QUICK_NANOS = 2_000;

    private static final int UNTIMED_AFTER_A_QUICK_LOAD = 15;

    long hits;
    long misses;
    long puts;
    long evictions;
    long refusals;
    long staleServed;
    long loads;
    long loadNanos;

    /** The misses that another instance's value answered. */
    long fetches;

    long fetchesAtReset;

    /** The part of the loads that ended with such a value, and so ran no loader. */
    private long fetchedLoads;

    private long fetchedNanos;
    LoadTotals loadsAtReset = new LoadTotals(0, 0);

    private LruStats atReset = totals();
    private long lastLoadNanos;
    private int quickLoads;
    private int untimedLeft;

    /** Whether to time the load that begins now. */
    boolean timesNextLoad() {
        if (untimedLeft == 0) {
            return true;
        }
        untimedLeft--;
        return false;
    }

    void loaded(long nanos, boolean fetched) {
        if (nanos != EvictionOrder.UNTIMED) {
            lastLoadNanos = nanos;
            quickLoads = nanos > 0 && nanos < QUICK_NANOS ? Math.min(quickLoads + 1, UNTIMED_AFTER_A_QUICK_LOAD) : 0;
            untimedLeft = quickLoads == UNTIMED_AFTER_A_QUICK_LOAD ? quickLoads : 0;
        }
        loads++;
        long counted = Math.min(lastLoadNanos, nanos == EvictionOrder.UNTIMED ? QUICK_NANOS : nanos);
        loadNanos += counted;
        if (fetched) {
            fetchedLoads++;
            fetchedNanos += counted;
        }
    }

    LoadTotals loaderRuns() {
        return new LoadTotals(loads - fetchedLoads, loadNanos - fetchedNanos);
    }

    LruStats totals() {
        return new LruStats(hits, misses, puts, evictions, refusals, staleServed);
    }

    LruStats sinceReset() {
        return new LruStats(
                hits - atReset.hits(),
                misses - atReset.misses(),
                puts - atReset.puts(),
                evictions - atReset.evictions(),
                refusals - atReset.refusals(),
                staleServed - atReset.staleServed());
    }

    void reset() {
        atReset = totals();
        loadsAtReset = loaderRuns();
        fetchesAtReset = fetches;
    }
}
