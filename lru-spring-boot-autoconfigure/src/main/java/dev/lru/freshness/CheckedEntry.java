package dev.lru.freshness;

import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard;
import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Invalidation;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.core.load.Classes;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.guard.Origins;
import dev.lru.freshness.ledger.Change;
import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.ledger.Ledger;
import dev.lru.freshness.ledger.Writer;
import dev.lru.freshness.transaction.Transaction;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The loaded entry that a hit found, for a check of that hit against its method. */
public final class CheckedEntry {

    private final GuardedCache cache;
    private final Key key;
    private final Origins.Origin origin;

    private CheckedEntry(GuardedCache cache, Key key, Origins.Origin origin) {
        this.cache = cache;
        this.key = key;
        this.origin = origin;
    }

    /** From now on notes the origin of each entry of the cache, and follows running writes. */
    public static void watch(CacheView cache, Object watcher) {
        Classes.initialize(RunningWrites.class);
        Caller.followsWriters = true;
        cache.guarded.origins = new Origins(cache.guarded.entries, watcher);
    }

    /** Null if the cache's hits are not checked. */
    public static @Nullable Object watcherOf(CacheView cache) {
        Origins origins = cache.guarded.origins;
        return origins == null ? null : origins.watcher;
    }

    /** Null if the entry was put, or is not in the cache. */
    public static @Nullable CheckedEntry foundBy(Lookup lookup, CallStart start) {
        Origins origins = lookup.cache.origins;
        Origins.Origin origin = origins == null ? null : origins.of(lookup.key);
        Transaction transaction = start.transaction();
        if (transaction != null) {
            origin = transaction.originOf(lookup.cache, lookup.key, origin);
        }
        return origin == null ? null : new CheckedEntry(lookup.cache, lookup.key, origin);
    }

    /** Runs the chore ten times a second until it returns true. Removal listeners run elsewhere. */
    public static void repeatInBackground(BooleanSupplier chore) {
        Housekeeper.repeatUntil(() -> {
            boolean[] done = {false};
            Notifications.inBackground(() -> done[0] = chore.getAsBoolean());
            return done[0];
        });
    }

    /** What the loader gave to {@link Author#noting}. Null if no annotated method of this instance loaded the entry. */
    public @Nullable Object note() {
        return origin.note();
    }

    /** Whether the entry expires or is refreshed some time after its write. */
    public boolean ages() {
        return origin.ages();
    }

    public Duration age() {
        return Duration.ofNanos(cache.entries.now() - origin.storedAt());
    }

    public boolean hasPeers() {
        return cache.group.peers() != null;
    }

    /** Whether the key, or anything that the entry rests on, has been written since then. */
    boolean isWrittenSince(long moment) {
        long[] own = {cache.labelOf(key), Labels.clear(cache.section), Labels.someKey(cache.section)};
        Ledger ledger = cache.group.ledger;
        return ledger.isAnyWritten(own, moment, Writer.NOBODY)
                || ledger.isAnyWritten(origin.labels(), moment, Writer.NOBODY);
    }

    /** Removes the entry from this cache alone. That is no write, so it does not pass for the evict that is missing. */
    public void drop() {
        cache.entries.invalidate(new Invalidation.OfKey(key), RemovalReason.WRONG, Guard.NONE);
    }

    /** Evicts the entry, with what was computed from it, here and on other instances. */
    public void evict() {
        cache.evict(new Invalidation.OfKey(key), RemovalReason.WRONG, new Author(cache, Change.EVICT));
    }
}
