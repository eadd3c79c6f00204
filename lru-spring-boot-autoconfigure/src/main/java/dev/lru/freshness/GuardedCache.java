package dev.lru.freshness;

import static dev.lru.core.internal.Entries.ABSENT;

import dev.lru.core.Lru;
import dev.lru.core.internal.Entries;
import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.KeyMatcher;
import dev.lru.core.internal.Loader;
import dev.lru.core.internal.RemovalReason;
import dev.lru.core.internal.Write;
import dev.lru.core.internal.Writer;
import dev.lru.freshness.HeldValues.Held;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** One cache, as its callers may see and change it under the freshness rules. */
public final class GuardedCache implements Entries.Surroundings {

    private static final AtomicInteger SERIALS = new AtomicInteger();

    final Freshness freshness;
    final Entries entries;
    final RecentPredicates predicates = new RecentPredicates();

    /** Its number within its manager, and within the JVM. */
    final int section;

    final int serial = SERIALS.incrementAndGet();
    volatile long nameDigest;

    private final String name;
    private final @Nullable Boolean transactional;
    private final ToLongFunction<Key> labels;
    private volatile boolean annotated;

    GuardedCache(Freshness freshness, String name, int section, Entries entries) {
        Assert.state(section < Labels.MOST_SECTIONS, "Too many caches for one manager");
        this.freshness = freshness;
        this.name = name;
        this.section = section;
        this.entries = entries;
        transactional = entries.settings().transactional();
        labels = key -> Labels.of(section, key.digest() != Peers.NO_DIGEST ? key.digest() : Labels.fingerprint(key));
        entries.surround(this);
    }

    /** Null if the cache stands alone. */
    public static @Nullable GuardedCache of(Lru<?, ?> lru) {
        return Entries.of(lru).surroundings() instanceof GuardedCache guarded ? guarded : null;
    }

    @Override
    public Writer nativeWriter(boolean evicts) {
        return new Author(this, Journal.NOBODY, evicts ? Change.EVICT : Change.PUT);
    }

    @Override
    public void startAfresh() {
        freshness.journal.forgetUnsettled();
        evictNow(Invalidation.ALL, Journal.NOBODY, Change.EVICT);
    }

    public String name() {
        return name;
    }

    @Nullable
    Object observe(Loader.Body load) throws Throwable {
        return freshness.loadObserver.observe(name, load);
    }

    public Freshness freshness() {
        return freshness;
    }

    public Key key(Object key) {
        return entries.key(key);
    }

    /** Says that an annotation names this cache, so that it is no plain store. */
    public void markAnnotated() {
        if (!annotated) {
            annotated = true;
        }
    }

    /** Rule 13: its entries are data in their own right, such as counters, and no copies of anything. */
    boolean isPlainStore() {
        return !annotated && !Boolean.TRUE.equals(transactional);
    }

    boolean holdsPuts() {
        return transactional != null ? transactional : annotated;
    }

    boolean holdsLoads() {
        return !Boolean.FALSE.equals(transactional);
    }

    // Reading

    /** The value, counted as a hit, or {@code ABSENT}, counted as nothing. */
    public @Nullable Object hit(Object key) {
        return Caller.current().isPlainReader() ? entries.hit(key) : readForCaller(entries.key(key), true);
    }

    /** Like {@link #hit(Object)}, for the key that has these parts. It may overlook an entry. */
    public @Nullable Object hit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher) {
        return Caller.current().isPlainReader() ? entries.hit(parts, hashCode, matcher) : ABSENT;
    }

    /** The value or {@code ABSENT}, counted as a hit or a miss. */
    @Nullable
    Object get(Caller caller, Object key) {
        return caller.isPlainReader() ? entries.get(key) : readForCaller(entries.key(key), false);
    }

    private @Nullable Object readForCaller(Key key, boolean loadFollows) {
        Caller caller = Caller.current();
        Delegation delegation = caller.delegation();
        Delegation.Get delegated = delegation == null || loadFollows ? null : delegation.get();
        if (delegated != null && delegated.cache() == this) {
            return delegated.answer().apply(key.object());
        }
        Call call = caller.call();
        Entry found = find(key, caller.transaction(), loadFollows);
        if (call != null && (found != null || !loadFollows)) {
            call.read(this, key, found);
        }
        return found == null ? ABSENT : found.value();
    }

    /** The entry as the transaction, if any, sees it. */
    @Nullable
    Entry find(Key key, @Nullable Transaction transaction, boolean loadFollows) {
        if (transaction == null || !isChangedBy(transaction)) {
            return entries.entry(key, loadFollows);
        }
        Entry own = own(key, transaction);
        if (own != null) {
            return own;
        }
        if (transaction.hides(this, key)) {
            if (!loadFollows) {
                entries.count(key, false);
            }
            return null;
        }
        Entry committed = entries.entry(key, loadFollows);
        return committed == null || transaction.hidesAny(freshness, committed.labels()) ? null : committed;
    }

    boolean isChangedBy(Transaction transaction) {
        return transaction.hasChanges() && holdsLoads();
    }

    /** The transaction's own entry, counted as a hit. */
    @Nullable
    Entry own(Key key, Transaction transaction) {
        Entry own = transaction.own(this, key);
        if (own != null) {
            entries.count(key, true);
        }
        return own;
    }

    // Writing

    /** Evicts at once, and again at the end of each of the transactions. Returns how many live entries went. */
    int evict(Invalidation invalidation, Collection<Transaction> transactions, long writer, Change change) {
        if (!transactions.isEmpty()) {
            transactions.forEach(
                    transaction -> transaction.repeat(evictions -> evictions.add(this, invalidation, change)));
        }
        return evictNow(invalidation, writer, change);
    }

    int evictNow(Invalidation invalidation, long writer, Change change) {
        return entries.invalidate(
                invalidation,
                invalidation instanceof Invalidation.All ? RemovalReason.CLEARED : RemovalReason.EXPLICIT,
                new Author(this, writerFor(writer), change));
    }

    /** A plain store knows no transactions, so its writer is the thread. */
    long writerFor(long writer) {
        return isPlainStore() ? -Thread.currentThread().getId() : writer;
    }

    /**
     * Puts for a caller in the given transactions, of which at most the first is known to be its own. Where the value is
     * held back, the old one goes at once: its object may have been changed, and a rollback would not undo that.
     */
    void put(
            Caller caller,
            Key key,
            @Nullable Object value,
            Author author,
            @Nullable Transaction own,
            Collection<Transaction> around) {
        Write write = entries.prepare(Write.Kind.PUT, key, value, null, author);
        for (Call call = caller.call(); call != null; call = call.outer) {
            call.spare(this, key);
        }
        if (own != null || !around.isEmpty()) {
            putInTransactions(write, author, own, around);
        } else {
            publish(write, author);
        }
    }

    private void putInTransactions(
            Write write, Author author, @Nullable Transaction own, Collection<Transaction> around) {
        Key key = write.key();
        Invalidation old = new Invalidation.OfKey(key);
        Transaction open = own == null || own.isOpen() ? own : own.enclosing();
        if (open != null && holdsPuts()) {
            evict(old, List.of(open), author.id, author.change);
            if (open.hold(new Held(write.postponed(entries), author, Moments.now())) || open.isSpoiled()) {
                return;
            }
        }
        for (Transaction transaction : around) {
            if (own == null && holdsPuts()) {
                transaction.repeat(evictions -> evictions.add(this, old, author.change));
            } else {
                transaction.spare(this, key);
            }
        }
        publish(write, author);
    }

    /** Stores a loaded value, or leaves it to the transaction that may have to take it back. */
    void fill(Write write, Author author, @Nullable Transaction transaction, long loadedSince) {
        Transaction holder = transaction == null || author.doubtful || !holdsLoads() ? null : transaction.holder();
        if (holder != null) {
            author.id = holder.id;
            if (holder.hold(new Held(write.postponed(entries), author, loadedSince))) {
                if (write.load() != null) {
                    write.load().handOver(write);
                }
                return;
            }
            // It ended this very moment, on another thread.
            author.doubtful = true;
        }
        if (transaction != null && !holdsLoads()) {
            transaction.spare(this, write.key());
        }
        publish(write, author);
    }

    @Nullable
    Object publish(Write write, Author author) {
        testPredicates(write, author);
        return entries.write(write);
    }

    /** Predicates are the application's code, so they are tested before the lock is taken. */
    private void testPredicates(Write write, Author author) {
        long latest = predicates.latest();
        if (latest > author.keySince) {
            author.doubtful |= predicates.anyMatches(write.key().object(), author.keySince, author.id);
            author.predicatesTested = latest;
        }
    }

    /** Whether the write would be turned away if it were made now. */
    boolean isContested(Write write, Author author) {
        testPredicates(write, author);
        return author.judge(write) != Writer.Verdict.CURRENT;
    }

    /** Whether anybody has made such a change to the key since then. It runs the application's predicates. */
    boolean isWritten(Key key, long since, Change least) {
        return freshness.isKeyWritten(this, key, since, Journal.NOBODY, least)
                || predicates.anyMatches(key.object(), since, Journal.NOBODY);
    }

    long labelOf(Key key) {
        return key.label(labels);
    }

    /** The label of the entries that depend on what this invalidates. */
    long labelOf(Invalidation invalidation) {
        if (invalidation instanceof Invalidation.OfKey one) {
            return labelOf(one.key());
        }
        if (invalidation instanceof Invalidation.OfChangedKey changed) {
            return labelOf(changed.key());
        }
        return invalidation instanceof Invalidation.OfDigest remote
                ? Labels.of(section, remote.digest())
                : Labels.someKey(section);
    }

    /** Whether the key's object still is what it was when the key was first used. */
    boolean isUnchanged(Key key) {
        Key now = entries.key(key.object());
        return now.hashCode() == key.hashCode() && labelOf(now) == labelOf(key);
    }
}
