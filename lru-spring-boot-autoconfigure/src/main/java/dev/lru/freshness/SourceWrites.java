package dev.lru.freshness;

import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Rule 18: one manager's caches, as the writes to a database reach them. */
public final class SourceWrites {

    private final Freshness freshness;
    private final CacheGroup group;

    /**
     * @param atEachLoad runs before each method whose reads are wanted
     * @param tableNames gives the name of a table's section
     */
    public SourceWrites(
            Freshness freshness, Consumer<SourceReads> atEachLoad, IntFunction<@Nullable String> tableNames) {
        this.freshness = freshness;
        group = freshness.group;
        group.nameTablesBy(tableNames);
        freshness.atEachSourceLoad = atEachLoad;
        freshness.transactions().watchUnsentWrites();
    }

    /**
     * Evicts the label's entries here, and keeps them out until the {@link #close}. So no caller, the writer included,
     * finds the old value, and none stores what the writer has not committed. Returns how many entries went.
     */
    public int open(long label) {
        group.ledger.open(label);
        return group.evictLabelHere(label, Writer.NOBODY);
    }

    public void close(long label) {
        group.ledger.close(label, Change.EVICT, Writer.NOBODY);
    }

    /** Evicts here and on other instances. A load's own write outdates that load too. */
    public void evict(long label) {
        group.evictLabel(label, Writer.NOBODY);
    }

    /** Evicts now, and again at the end of the thread's transaction, if there is one. */
    public void evictWithTransaction(long label) {
        Transaction transaction = freshness.transaction(Caller.current());
        freshness.evictLabel(label, transaction == null ? List.of() : List.of(transaction), Writer.NOBODY);
    }

    /** Whether the label was written after that moment, here or on another instance, or is being written. */
    public boolean isWrittenSince(long label, long moment) {
        return group.ledger.isWritten(label, moment, Change.EVICT, Writer.NOBODY);
    }

    /** By cache, the sections of the tables that its entries have rested on. */
    public Map<String, Set<Integer>> tablesRead() {
        return group.tablesRead();
    }
}
