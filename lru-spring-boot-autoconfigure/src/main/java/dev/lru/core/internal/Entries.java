package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.core.Lru;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.RemovalReason;
import dev.lru.core.internal.Guard.Verdict;
import dev.lru.core.internal.Invalidation.Matching;
import dev.lru.core.internal.Invalidation.OfChangedKey;
import dev.lru.core.internal.Invalidation.OfDigest;
import dev.lru.core.internal.Invalidation.OfKey;
import dev.lru.core.internal.Invalidation.OfLabels;
import dev.lru.core.load.KeyMatcher;
import dev.lru.core.order.EvictionOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one cache. A lookup answers with the value itself, so that a hit allocates nothing. Everything else
 * is a turn under the lock: a load is registered in the same turn as its miss, and a write unregisters its key's loads.
 */
public final class Entries {

    final LoadSteps loadSteps;

    private final Settings<Object, Object> settings;
    private final Store store;
    private final StoreLock lock;
    private final Timekeeper time;

    private final Inspector inspector;
    private volatile Guard guard = Guard.NONE;

    Entries(Settings<Object, Object> settings, Store store, StoreLock lock, Timekeeper time, Inspector inspector) {
        this.settings = settings;
        this.store = store;
        this.lock = lock;
        this.time = time;
        this.inspector = inspector;
        loadSteps = new LoadSteps(store, lock, time, settings);
    }

    public static Entries of(Lru<?, ?> lru) {
        return Engine.of(lru).entries;
    }

    public Key key(Object key) {
        return new Key(key, Hashes.of(key), guard.digest(key));
    }

    /** The value or {@code ABSENT}, counted as a hit or a miss. */
    public @Nullable Object get(Object key) {
        guard.beforeLookup();
        return lock.read(key, Hashes.of(key), Purpose.GET, false);
    }

    /** The value, counted as a hit, or {@code ABSENT}, counted as nothing, as for {@link Purpose#LOAD}. */
    public @Nullable Object hit(Object key) {
        guard.beforeLookup();
        return lock.read(key, Hashes.of(key), Purpose.LOAD, false);
    }

    /** Like {@link #hit(Object)}, as for {@link Purpose#BULK_LOAD}. */
    public @Nullable Object hitAmongMany(Object key) {
        guard.beforeLookup();
        return lock.read(key, Hashes.of(key), Purpose.BULK_LOAD, false);
    }

    /** Like {@link #hit(Object)}, for the key that has these parts and this hash code. It may overlook an entry. */
    public @Nullable Object hit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher) {
        guard.beforeLookup();
        return lock.read(parts, Hashes.ofCode(hashCode), matcher);
    }

    public @Nullable Entry entry(Key key, Purpose purpose) {
        guard.beforeLookup();
        Object found = lock.read(key.object, key.hash, purpose, true);
        return found == ABSENT ? null : (Entry) found;
    }

    /** The value or {@code ABSENT}, changing neither order nor counts. */
    public @Nullable Object peek(Key key) {
        guard.beforeLookup();
        return lock.turn(key, slot -> store.isLive(slot) ? store.slots.table.value(slot) : ABSENT);
    }

    /** Whether just one entry has this key digest, and its value is this very object. */
    public boolean holds(long digest, @Nullable Object value) {
        return lock.turn(null, unused -> {
            DigestIndex digests = store.slots.digests;
            int slot = digests == null ? 0 : digests.find(digest);
            return digests != null && slot != 0 && !digests.isShared(slot) && store.slots.table.value(slot) == value;
        });
    }

    /** Returns once the turn that holds the lock now, if any does, has ended. */
    public void awaitTurn() {
        lock.turn(null, slot -> null);
    }

    /** Counts a miss that another instance's value answers, and the load that this value is about to end. */
    public void countFetch(@Nullable Load load) {
        lock.turn(null, slot -> {
            if (load != null) {
                load.fetched = true;
            }
            return store.counts.fetches++;
        });
    }

    /** Counts a lookup that was answered without this cache's entries. */
    public void count(Key key, boolean hit) {
        lock.turn(null, slot -> {
            if (hit) {
                store.counts.hits++;
            } else {
                store.miss(0, key);
            }
            return null;
        });
    }

    /** Counts a value that a transaction found too heavy to keep for its commit. */
    public void countRefusal() {
        lock.turn(null, slot -> store.counts.refusals++);
    }

    /** A load that has not begun. */
    public Load load(Key key, Purpose purpose, LoadOwner owner, Guard loadGuard) {
        guard.beforeLookup();
        return new Load(this, key, purpose, owner, loadGuard);
    }

    /** Runs the weigher and the lifetime function, and throws if they fail. */
    public Write prepare(Write.Kind kind, Key key, @Nullable Object value, @Nullable Load load, Guard writer) {
        long loadNanos = load == null ? EvictionOrder.UNTIMED : loadSteps.nanosOf(load);
        StoreAccount account = store.account;
        return new Write(
                kind,
                key,
                value,
                account == null ? settings.weigh(key.object, value) : account.weigh(key.object, value, loadNanos),
                settings.lifetimes().afterWriteNanos(key.object, value),
                settings.lifetimes().earliestRefreshNanos(),
                Write.WHEN_STORED,
                loadNanos,
                load,
                writer);
    }

    /** Returns {@code ABSENT}, or the present value that kept a {@code PUT_IF_ABSENT} out. */
    public @Nullable Object write(Write write) {
        if (write.kind() == Write.Kind.PUT_IF_ABSENT) {
            guard.beforeLookup();
        }
        boolean expires = write.guard().deadline() != Lifetimes.NEVER;
        if (expires) {
            inspector.releaseExpiredInBackground();
        }
        long now = expires ? time.nanos() : 0;
        Object present = lock.turn(write.key(), slot -> {
            store.advanceTo(now);
            return write(slot, write);
        });
        StoreAccount account = store.account;
        if (account != null) {
            account.written(write.weight());
        }
        return present;
    }

    private @Nullable Object write(int slot, Write write) {
        Key key = write.key();
        Load load = write.load();
        if (write.kind() == Write.Kind.PUT_IF_ABSENT) {
            if (store.isLive(slot) && !store.hidesRowless(slot, Purpose.GET)) {
                store.hit(slot, key);
                return store.slots.table.value(slot);
            }
            store.miss(slot, key);
        }
        if (load != null) {
            loadSteps.confirm(load);
        }
        Verdict verdict = write.guard().judge(write);
        if (load != null) {
            loadSteps.written(load, write, verdict);
        }
        if (!write.kind().isFill()) {
            store.loads.removeAll(key);
            store.events.followUp(write.guard().record(write));
        }
        if (verdict == Verdict.CURRENT) {
            store.write(slot, write);
        } else if (!write.kind().isFill()) {
            // Nothing tells which of two writes reached the database last.
            store.counts.puts++;
            store.invalidate(slot, key, RemovalReason.EXPLICIT);
        }
        return ABSENT;
    }

    /** Removes entries, and unregisters their keys' running loads. Returns how many live entries went. */
    public int invalidate(Invalidation entries, RemovalReason reason, Guard writer) {
        if (entries instanceof OfKey one) {
            return lock.turn(one.key(), slot -> {
                store.loads.removeAll(one.key());
                store.events.followUp(writer.record(entries));
                return store.invalidate(slot, one.key(), reason) ? 1 : 0;
            });
        }
        if (entries instanceof OfLabels labelled) {
            return invalidateAll(
                    load -> false,
                    new LabelIndex.Search(labelled.first(), labelled.second())::next,
                    entries,
                    reason,
                    writer);
        }
        if (entries instanceof OfDigest remote) {
            return invalidateAll(
                    load -> load.key.digest == remote.digest(),
                    slots -> slots.digests == null ? 0 : slots.digests.find(remote.digest()),
                    entries,
                    reason,
                    writer);
        }
        if (entries instanceof OfChangedKey changed) {
            int hash = changed.key().hash;
            return invalidateAll(
                    load -> load.key.hash == hash, slots -> slots.table.findAny(hash), entries, reason, writer);
        }
        if (entries instanceof Matching matching) {
            return invalidateMatching(matching, reason, writer);
        }
        return lock.whenTidy(() -> {
            store.loads.removeIf(load -> true);
            store.events.followUp(writer.record(entries));
            return store.clear(reason);
        });
    }

    /** The last turn voids the loads and records the change, so nothing that began before it can be stored after it. */
    private int invalidateAll(
            Predicate<Load> loads,
            ToIntFunction<Slots> next,
            Invalidation entries,
            RemovalReason reason,
            Guard writer) {
        int[] removed = {0};
        lock.inTurns(() -> {
            removed[0] +=
                    store.invalidateAll(next, reason, entries instanceof OfLabels labelled ? labelled.table() : null);
            if (!store.hasTimeLeft()) {
                return false;
            }
            if (!(entries instanceof OfLabels)) {
                store.loads.removeIf(loads);
                store.events.followUp(writer.record(entries));
            }
            return true;
        });
        return removed[0];
    }

    /** The predicate runs outside the lock, over the keys that are held or being loaded when the call starts. */
    private int invalidateMatching(Matching matching, RemovalReason reason, Guard writer) {
        List<Key> keys = new ArrayList<>();
        Runnable followUp = lock.turn(null, slot -> {
            store.loads.all().forEach(load -> keys.add(load.key));
            return writer.record(matching);
        });
        int[] removed = {0};
        Notifications.after(() -> {
            try {
                keys.removeIf(key -> !matching.keys().test(key.object));
                keys.addAll(inspector.keysMatching(matching.keys()));
                keys.forEach(key -> removed[0] += invalidate(new OfKey(key), reason, Guard.NONE));
            } finally {
                if (followUp != null) {
                    followUp.run();
                }
            }
        });
        return removed[0];
    }

    /** The time by which entries expire. It is above 0. */
    public long now() {
        return time.nanos();
    }

    /** Whether the bounds, as they were a moment ago, have room for so much. */
    public boolean fits(int entries, long weight) {
        return entries <= store.capacity() && weight <= store.heaviest();
    }

    public Settings<?, ?> settings() {
        return settings;
    }

    /** Puts the cache in a manager's care. The guard also stands for whatever is done through the {@link Lru} itself. */
    public void guardWith(Guard cacheGuard) {
        guard = cacheGuard;
        inspector.onEachRound(cacheGuard::beforeLookup);
    }

    public Inspection inspection() {
        return inspector;
    }

    public Guard guard() {
        return guard;
    }
}
