package dev.lru.verify;

import dev.lru.freshness.CheckedEntry;
import org.jspecify.annotations.Nullable;

/** One hit that is being checked. */
public final class Sample {

    final CacheChecks cache;
    final CheckedEntry entry;
    final @Nullable Object cached;
    final @Nullable Object[] arguments;

    private final boolean inTestTransaction;

    /** The result of the first run, and where that differs from the cached value. */
    @Nullable
    Object fresh;

    String path = "";

    /** @param arguments for a bulk call, with the one element in place of the collection */
    public Sample(CacheChecks cache, CheckedEntry entry, @Nullable Object cached, @Nullable Object[] arguments) {
        this.cache = cache;
        this.entry = entry;
        this.cached = cached;
        this.arguments = arguments;
        inTestTransaction = cache.verifier.isInTestTransaction();
    }

    public boolean isInTestTransaction() {
        return inTestTransaction;
    }

    public @Nullable Object argument(int position) {
        return arguments[position];
    }

    /** Says that the check comes to no verdict. */
    public void discard() {
        cache.count(CheckOutcome.DISCARDED);
    }

    /** Says that the check's run has failed. */
    public void fail() {
        cache.count(CheckOutcome.FAILED);
    }
}
