package dev.lru.freshness;

import dev.lru.core.Lru;
import dev.lru.core.internal.Classes;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Write;
import dev.lru.core.internal.Writer.Verdict;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the caches of one manager fresh. Every value passes {@link #judge} on its way in, and every put or evict passes
 * {@link #record}, both in the same turn under the cache's lock as the change itself.
 */
public final class Freshness {

    static {
        Classes.initialize(
                Moments.class,
                Change.class,
                Caller.class,
                SimpleKeys.class,
                Extras.class,
                RecentMisses.class,
                Transaction.class,
                PendingWrites.class);
    }

    final Journal journal = new Journal();
    final Dependants dependants = new Dependants(journal);

    /** Writes that end with their transaction's clean-up, which nothing reports. Each new call looks at them. */
    final Queue<UnsettledWrites> ending = new ConcurrentLinkedQueue<>();

    volatile LoadObserver loadObserver = LoadObserver.NONE;

    private final List<GuardedCache> caches = new CopyOnWriteArrayList<>();
    private volatile TransactionSource transactions;
    private volatile @Nullable Sharing sharing;

    public Freshness(TransactionSource transactions) {
        this.transactions = transactions;
    }

    /** Whether a value may be stored. The rules are those of the freshness page of the manual. */
    Verdict judge(Write write, Author author) {
        // Rule 11: nobody else gets what came from work that was not committed.
        if (author.doubtful) {
            return Verdict.PRIVATE;
        }
        // Rule 15: it goes with every cached value that it was computed from, and with each of its tags.
        if (author.labels.length > 0 && !dependants.admit(author)) {
            return Verdict.STALE;
        }
        // Rule 10: it loses to every write of its key since its data may first have been read...
        if (write.kind() == Write.Kind.FILL || author.keySince != Moments.NEVER) {
            if (author.cache.predicates.latest() > Math.max(author.keySince, author.predicatesTested)
                    || isKeyWritten(author.cache, write.key(), author.keySince, author.id, author.losesTo)) {
                return Verdict.STALE;
            }
        }
        // ...and since its load began.
        return write.isLate() ? Verdict.LATE : Verdict.CURRENT;
    }

    boolean isKeyWritten(GuardedCache cache, Key key, long since, long excused, Change least) {
        return !journal.isQuietSince(since)
                && (journal.isWritten(cache.labelOf(key), since, excused, least)
                        || journal.isWritten(Labels.clear(cache.section), since, excused, least));
    }

    /** Notes a put or an evict. Returns the work that carries it to other instances and dependent entries, if any. */
    @Nullable
    Runnable record(Invalidation invalidation, Author author) {
        GuardedCache cache = author.cache;
        if (invalidation instanceof Invalidation.Matching matching) {
            cache.predicates.add(matching.keys(), author.id);
        } else if (invalidation instanceof Invalidation.All) {
            journal.record(Labels.clear(cache.section), author.id, author.change);
        }
        long label = cache.labelOf(invalidation);
        journal.record(label, author.id, author.change);
        Sharing shared = author.local ? null : sharing;
        if (shared == null && !dependants.existFor(cache.section) && !(invalidation instanceof Invalidation.Matching)) {
            return null;
        }
        return () -> {
            if (shared != null) {
                shared.announce(invalidation, author);
            }
            dependants.evict(label, author.id, author.change);
        };
    }

    /** Evicts every entry that has the tag, at once and again when the caller's transaction ends. */
    public void evictTag(String tag) {
        Transaction transaction = transaction(Caller.current());
        for (Transaction open : transactionsAround(transaction)) {
            open.repeat(evictions -> evictions.addTag(this, tag));
        }
        evictTagNow(tag, transaction == null ? Journal.NOBODY : transaction.id);
    }

    void evictTagNow(String tag, long writer) {
        Sharing shared = sharing;
        long label = labelOfTag(tag);
        Notifications.after(() -> {
            journal.record(label, writer, Change.EVICT);
            if (shared != null) {
                shared.announceTag(tag);
            }
            dependants.evict(label, writer, Change.EVICT);
        });
    }

    long labelOfTag(String tag) {
        Sharing shared = sharing;
        return Labels.of(Labels.TAGS, shared == null ? Key.of(tag).fingerprint() : shared.peers.digest(tag));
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
                transaction == null ? now : transaction.since, transactions.persistenceContextSince(transaction));
    }

    void settleEndedWrites() {
        if (!ending.isEmpty()) {
            ending.removeIf(UnsettledWrites::settleIfOver);
        }
    }

    /** Takes one more cache into this manager's care. */
    public synchronized GuardedCache guard(String name, Lru<Object, Object> lru) {
        GuardedCache cache = new GuardedCache(this, name, caches.size() + 1, Entries.of(lru));
        caches.add(cache);
        Sharing shared = sharing;
        if (shared != null) {
            shared.add(cache);
        }
        return cache;
    }

    /** The time of the first cache, which is nearly always that of all. */
    LongSupplier clock() {
        return caches.isEmpty() ? System::nanoTime : caches.get(0).entries::now;
    }

    List<GuardedCache> caches() {
        return caches;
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
    public synchronized Replica share(Peers peers) {
        Sharing shared = new Sharing(this, peers);
        sharing = shared;
        caches.forEach(shared::add);
        return shared;
    }
}
