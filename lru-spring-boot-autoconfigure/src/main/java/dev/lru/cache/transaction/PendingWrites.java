package dev.lru.cache.transaction;

import dev.lru.core.internal.Engine;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The puts and evicts that an annotated method, running on this thread, will make when it returns. A transaction that
 * commits inside the method runs its callbacks before then, and they must not find the old values.
 */
public final class PendingWrites implements AutoCloseable {

    private static final ThreadLocal<@Nullable PendingWrites> INNERMOST = new ThreadLocal<>();

    private final @Nullable PendingWrites outer;
    private final Supplier<List<Engine<Object, Object>>> evictAhead;

    private List<Engine<Object, Object>> doubtful = List.of();
    private boolean sawCommit;

    private PendingWrites(@Nullable PendingWrites outer, Supplier<List<Engine<Object, Object>>> evictAhead) {
        this.outer = outer;
        this.evictAhead = evictAhead;
    }

    /** The given action evicts the keys that are known already, and returns the caches where one is not. */
    public static PendingWrites open(Supplier<List<Engine<Object, Object>>> evictAhead) {
        PendingWrites writes = new PendingWrites(INNERMOST.get(), evictAhead);
        INNERMOST.set(writes);
        return writes;
    }

    /** Whether a transaction inside the method has, or may have, committed a change. */
    public boolean sawCommit() {
        return sawCommit;
    }

    @Override
    public void close() {
        INNERMOST.set(outer);
    }

    /** Tells the methods around a transaction that it has, or may have, committed. Returns whether there are any. */
    static boolean noteCommit() {
        PendingWrites innermost = INNERMOST.get();
        for (PendingWrites writes = innermost; writes != null; writes = writes.outer) {
            writes.sawCommit = true;
        }
        return innermost != null;
    }

    static void evictAhead() {
        for (PendingWrites writes = INNERMOST.get(); writes != null; writes = writes.outer) {
            writes.doubtful = writes.evictAhead.get();
        }
    }

    /** Has the transaction read past every cache that may hold an old value under a key not yet known. */
    static void hideDoubtfulFrom(Transaction transaction) {
        for (PendingWrites writes = INNERMOST.get(); writes != null; writes = writes.outer) {
            for (Engine<Object, Object> engine : writes.doubtful) {
                transaction.view(engine).hideCommitted();
            }
        }
    }
}
