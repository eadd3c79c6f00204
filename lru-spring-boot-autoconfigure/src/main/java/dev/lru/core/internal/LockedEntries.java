package dev.lru.core.internal;

import dev.lru.core.internal.Invalidation.Matching;
import dev.lru.core.internal.Invalidation.OfChangedKey;
import dev.lru.core.internal.Invalidation.OfDigest;
import dev.lru.core.internal.Invalidation.OfKey;
import dev.lru.core.internal.Invalidation.OfLabels;
import dev.lru.core.internal.StoreLock.Lookup;
import dev.lru.core.internal.Writer.Verdict;
import dev.lru.core.internal.order.EvictionOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lookups, writes and invalidations, each as a turn under the lock. A load is registered in the same turn as its miss,
 * and a write unregisters its key's loads, so a fill can tell whether it is late.
 */
final class LockedEntries implements Entries {

    private record Sharing(ToLongFunction<Object> digests, Runnable beforeLookup) {}

    private final Settings<Object, Object> settings;
    private final Store store;
    private final StoreLock lock;
    private final Timekeeper time;
    private final LoadSteps loadSteps;
    private final Inspector inspector;
    private volatile @Nullable Sharing sharing;
    private volatile @Nullable Surroundings surroundings;
    private int lostWrites = LostWrites.count;

    LockedEntries(
            Settings<Object, Object> settings, Store store, StoreLock lock, Timekeeper time, Inspector inspector) {
        this.settings = settings;
        this.store = store;
        this.lock = lock;
        this.time = time;
        this.inspector = inspector;
        loadSteps = new LoadSteps(store, lock, time, settings);
    }

    @Override
    public Key key(Object key) {
        int hash = Hashes.of(key);
        Sharing shared = sharing;
        return new Key(key, hash, shared == null ? 0 : shared.digests().applyAsLong(key));
    }

    @Override
    public @Nullable Object get(Object key) {
        beforeLookup();
        return lock.read(key, Hashes.of(key), Lookup.GET, false);
    }

    @Override
    public @Nullable Object hit(Object key) {
        beforeLookup();
        return lock.read(key, Hashes.of(key), Lookup.BEFORE_LOAD, false);
    }

    @Override
    public @Nullable Object hit(@Nullable Object[] parts, int hashCode, KeyMatcher matcher) {
        beforeLookup();
        return lock.read(parts, Hashes.ofCode(hashCode), matcher);
    }

    @Override
    public @Nullable Entry entry(Key key, boolean loadFollows) {
        beforeLookup();
        Object found = lock.read(key.object, key.hash, loadFollows ? Lookup.BEFORE_LOAD : Lookup.GET, true);
        return found == ABSENT ? null : (Entry) found;
    }

    @Override
    public @Nullable Object peek(Key key) {
        beforeLookup();
        return lock.turn(key, slot -> store.isLive(slot) ? store.slots.table.value(slot) : ABSENT);
    }

    @Override
    public boolean holds(long digest, @Nullable Object value) {
        return lock.turn(null, unused -> {
            DigestIndex digests = store.slots.digests;
            int slot = digests == null ? 0 : digests.find(digest);
            return digests != null && slot != 0 && !digests.isShared(slot) && store.slots.table.value(slot) == value;
        });
    }

    private void makeUpForLostWrites() {
        int count = LostWrites.count;
        if (lostWrites != count) {
            Surroundings present = surroundings;
            if (present != null) {
                present.startAfresh();
            }
            lostWrites = count;
        }
    }

    private void beforeLookup() {
        makeUpForLostWrites();
        Sharing shared = sharing;
        if (shared != null) {
            shared.beforeLookup().run();
        }
    }

    @Override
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

    @Override
    public void countRefusal() {
        lock.turn(null, slot -> store.counts.refusals++);
    }

    @Override
    public Load load(Key key, Load.Owner owner) {
        beforeLookup();
        return new Load(key, owner, loadSteps);
    }

    @Override
    public Write prepare(Write.Kind kind, Key key, @Nullable Object value, @Nullable Load load, Writer writer) {
        long loadNanos = load == null ? EvictionOrder.UNTIMED : loadSteps.nanosOf(load);
        MemoryAccount account = store.account;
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

    @Override
    public @Nullable Object write(Write write) {
        if (write.kind() == Write.Kind.PUT_IF_ABSENT) {
            beforeLookup();
        }
        boolean expires = write.writer().deadline() != Lifetimes.NEVER;
        if (expires) {
            inspector.releaseExpiredInBackground();
        }
        long now = expires ? time.nanos() : 0;
        Object present = lock.turn(write.key(), slot -> {
            store.advanceTo(now);
            return write(slot, write);
        });
        MemoryAccount account = store.account;
        if (account != null) {
            account.written(write.weight());
        }
        return present;
    }

    private @Nullable Object write(int slot, Write write) {
        Key key = write.key();
        Load load = write.load();
        if (write.kind() == Write.Kind.PUT_IF_ABSENT) {
            if (store.isLive(slot)) {
                store.hit(slot, key);
                return store.slots.table.value(slot);
            }
            store.miss(slot, key);
        }
        if (load != null) {
            loadSteps.confirm(load);
        }
        Verdict verdict = write.writer().judge(write);
        if (load != null) {
            loadSteps.written(load, write, verdict);
        }
        if (write.kind() != Write.Kind.FILL) {
            store.loads.removeAll(key);
            store.events.followUp(write.writer().record(new OfKey(key)));
        }
        if (verdict == Verdict.CURRENT) {
            store.write(slot, write);
        } else if (write.kind() != Write.Kind.FILL) {
            // Nothing tells which of two writes reached the database last.
            store.counts.puts++;
            store.invalidate(slot, key, RemovalReason.EXPLICIT);
        }
        return ABSENT;
    }

    @Override
    public int invalidate(Invalidation entries, RemovalReason reason, Writer writer) {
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
                    slots -> slots.labels == null ? 0 : slots.labels.find(labelled.first(), labelled.second()),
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
            Writer writer) {
        int[] removed = {0};
        lock.inTurns(() -> {
            removed[0] += store.invalidateAll(next, reason);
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
    private int invalidateMatching(Matching matching, RemovalReason reason, Writer writer) {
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
                keys.forEach(key -> removed[0] += invalidate(new OfKey(key), reason, Writer.ALONE));
            } finally {
                if (followUp != null) {
                    followUp.run();
                }
            }
        });
        return removed[0];
    }

    @Override
    public long now() {
        return time.nanos();
    }

    @Override
    public int tick() {
        return time.tick();
    }

    @Override
    public boolean fits(int entries, long weight) {
        return entries <= store.capacity() && weight <= store.heaviest();
    }

    @Override
    public Settings<?, ?> settings() {
        return settings;
    }

    @Override
    public void surround(Surroundings surroundings) {
        this.surroundings = surroundings;
        // Other instances must hear of the clear even if nobody looks anything up here.
        inspector.onEachRound(this::makeUpForLostWrites);
    }

    @Override
    public @Nullable Surroundings surroundings() {
        return surroundings;
    }

    Writer nativeWriter(boolean evicts) {
        Surroundings present = surroundings;
        return present == null ? Writer.ALONE : present.nativeWriter(evicts);
    }

    @Override
    public void share(ToLongFunction<Object> digests, Runnable beforeLookup) {
        sharing = new Sharing(digests, beforeLookup);
    }
}
