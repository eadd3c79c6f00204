package dev.lru.freshness;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Write;
import org.jspecify.annotations.Nullable;

/** One key of one cache that a {@link Call} looks up, and fills if it has to. */
public final class Lookup {

    final @Nullable Lookup previous;

    private final Call call;
    final GuardedCache cache;
    final Key key;
    private final long begunAt = Moments.now();
    private @Nullable Load load;
    private boolean running;
    private boolean sharedWithEveryone;

    /** What was found or stored. */
    private @Nullable Entry entry;

    Lookup(Call call, GuardedCache cache, Key key, @Nullable Lookup previous) {
        this.call = call;
        this.cache = cache;
        this.key = key;
        this.previous = previous;
    }

    /** The entry, counted as a hit, or null, counted as nothing. */
    public @Nullable Entry hit() {
        entry = cache.find(key, call.transaction, true);
        return entry;
    }

    /** The transaction's own entry, counted as a hit, or null. Ask before the load begins. */
    public @Nullable Entry own() {
        Transaction transaction = call.transaction;
        entry = transaction != null && cache.isChangedBy(transaction) ? cache.own(key, transaction) : null;
        return entry;
    }

    public void countMiss() {
        cache.entries.count(key, false);
    }

    /** The longest that a plain call waits for another's load. */
    public long maxWaitNanos() {
        return cache.entries.settings().maxLoadWaitNanos();
    }

    /** The key's load, not yet begun. It is shared only with callers that may see whatever it reads. */
    public Load prepare(long maxWaitNanos) {
        Load prepared = cache.entries.load(key, call);
        Transaction transaction = call.transaction;
        Object audience = Load.EVERYONE;
        if (transaction != null && cache.holdsLoads()) {
            audience = requireNonNullElse(transaction.holder(), Load.EVERYONE);
            if (transaction.hasChanges()) {
                boolean hidden = transaction.hides(cache, key);
                prepared.hide(labels -> hidden || transaction.hidesAny(cache.freshness, labels));
            }
        }
        if (audience instanceof Transaction) {
            // A load that its transaction holds is stored long after its key could have been changed.
            cache.labelOf(key);
        }
        prepared.shareWith(audience, maxWaitNanos);
        sharedWithEveryone = audience == Load.EVERYONE;
        if (call.outer != null && Load.current() == null) {
            prepared.neededBy(call.outer.anyLoad());
        }
        load = prepared;
        return prepared;
    }

    /** Says that the prepared load has begun to run. */
    public void run() {
        running = true;
        if (sharedWithEveryone && call.mayReadOldDataOf(cache, key)) {
            // Its value will serve nobody else, so nobody should wait for it.
            load().stopSharing();
        }
    }

    boolean isRunning() {
        return running;
    }

    Load load() {
        return requireNonNull(load);
    }

    /** Takes an entry in place of the call's own load. */
    public @Nullable Object use(Entry found) {
        entry = found;
        if (load != null && load.gotStaleEntry()) {
            call.doubt();
        }
        return found.value();
    }

    /** Stores the loaded value, if the rules allow. */
    public void fill(@Nullable Object value, Extras extras) {
        Load ending = running ? load : null;
        Author author = call.authorOf(cache, key, extras, Change.PUT, ending != null);
        if (call.transaction != null && cache.holdsLoads()) {
            // Its transaction's evict may stand for a change that came after this load.
            author.id = Journal.NOBODY;
        }
        Write write = cache.entries.prepare(Write.Kind.FILL, key, value, ending, author);
        if (call.isRead()) {
            entry = write.entry(cache.entries.now());
        }
        cache.fill(write, author, call.transaction, begunAt);
        running = false;
    }

    /** Ends the load. Returns the old entry that stands in for the failure, or null. */
    public @Nullable Entry fail(Throwable failure) {
        entry = running ? load().fail(failure) : null;
        running = false;
        return entry;
    }

    /** Ends the load without a value, if it has not ended. A fill that comes later is dropped. */
    public void abandon() {
        if (load != null) {
            load.abandon();
        }
    }

    /** Whether the transaction has made what was found out of date. */
    boolean isOutdatedIn(Transaction transaction) {
        return entry != null
                && cache.isChangedBy(transaction)
                && (transaction.hides(cache, key) || transaction.hidesAny(cache.freshness, entry.labels()));
    }

    void passOn(Call reader) {
        reader.read(cache, key, entry);
    }
}
