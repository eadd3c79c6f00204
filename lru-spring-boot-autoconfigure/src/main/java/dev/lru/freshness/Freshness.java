package dev.lru.freshness;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.load.Classes;
import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.Peers;
import dev.lru.freshness.guard.Replica;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Moments;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.probe.SimpleKeys;
import dev.lru.freshness.transaction.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the caches of one manager fresh, for callers that may be in a transaction or in another call. */
public final class Freshness {

    static {
        Classes.initialize(
                Moments.class,
                Change.class,
                Writer.class,
                SimpleKeys.class,
                Transaction.class,
                Caller.class,
                Extras.class,
                RecentMisses.class,
                WritingCall.class,
                Lookup.class);
    }

    final CacheGroup group = new CacheGroup();

    volatile LoadObserver loadObserver = LoadObserver.NONE;

    /** Null unless the application's SQL is watched. */
    volatile @Nullable Consumer<SourceReads> atEachSourceLoad;

    private volatile TransactionSource transactions;

    public Freshness(TransactionSource transactions) {
        this.transactions = transactions;
    }

    /** Takes one more cache into this manager's care. */
    public CacheView add(String name, Lru<Object, Object> lru) {
        return new CacheView(this, group.add(name, Entries.of(lru)));
    }

    /** Evicts every entry that has the tag, at once and again when the caller's transaction ends. */
    public void evictTag(String tag) {
        Caller caller = Caller.current();
        Transaction transaction = transaction(caller);
        evictLabel(group.labelOfTag(tag), transactionsAround(transaction), caller.writerIn(transaction));
    }

    void evictLabel(long label, Collection<Transaction> around, Writer writer) {
        for (Transaction open : around) {
            open.change(group, changes -> changes.addLabel(group, label));
        }
        group.evictLabel(label, writer);
    }

    /** The calling thread's transaction, or null. */
    @Nullable
    Transaction transaction(Caller caller) {
        transactions.adopt(caller);
        return caller.transaction();
    }

    /** A blocking caller cannot be asked for its reactive transaction, so with no other it may be in any that is open. */
    Collection<Transaction> transactionsAround(@Nullable Transaction known) {
        return known != null ? List.of(known) : transactions.openReactiveWriters();
    }

    /** When the data that the calling thread reads from now on may have been fetched. */
    long readingSince(@Nullable Transaction transaction, long now) {
        return Math.min(
                transaction == null ? now : Math.min(now, transaction.since), transactions.readingSince(transaction));
    }

    /** The time of the first cache, which is nearly always that of all. */
    LongSupplier clock() {
        GuardedCache[] caches = group.caches();
        return caches.length == 0 ? System::nanoTime : caches[0].entries::now;
    }

    public boolean hasPeers() {
        return group.peers() != null;
    }

    public TransactionSource transactions() {
        return transactions;
    }

    public void watch(TransactionSource transactions) {
        this.transactions = transactions;
    }

    public void observeLoads(LoadObserver observer) {
        loadObserver = observer;
    }

    /** From now on tells the peers of every write. Returns the way by which their writes come here. */
    public Replica share(Peers peers) {
        return group.share(peers);
    }
}
