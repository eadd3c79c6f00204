package dev.lru.core.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the order without holding up traffic. Following a million links takes far longer than copying them, so a
 * long walk is made on a copy, outside the lock.
 */
final class Inspection<K> {

    /** As many links as may be followed under the lock. */
    private static final int SHORT_WALK = 4_096;

    private final GuardedStore<K> engine;
    private final Store store;

    Inspection(GuardedStore<K> engine) {
        this.engine = engine;
        store = engine.store;
    }

    /** A copy of the order and, if wanted, of the entries, with whatever else was read in the same turn. */
    private final class Copy<T> {
        final int slots = store.slots.order.slots();
        final SlotList order = new SlotList(slots);
        final @Nullable Object[] entries;

        @Nullable
        T extra;

        Copy(boolean withEntries) {
            entries = new Object[withEntries ? 2 * slots : 0];
        }

        boolean fill(Function<Slots, @Nullable T> alsoRead) {
            Slots current = store.slots;
            if (current.order.slots() != slots) {
                return false;
            }
            current.order.copyTo(order);
            System.arraycopy(current.table.entries, 0, entries, 0, entries.length);
            extra = alsoRead.apply(current);
            return true;
        }
    }

    /** The arrays are allocated before the lock is taken, and again if the cache grew in between. */
    private <T> Copy<T> copy(boolean withEntries, Function<Slots, @Nullable T> alsoRead) {
        while (true) {
            Copy<T> copy = new Copy<>(withEntries);
            if (engine.whileLocked(() -> copy.fill(alsoRead))) {
                return copy;
            }
        }
    }

    List<K> page(int offset, int limit) {
        List<K> keys = new ArrayList<>();
        boolean done = engine.whileLocked(() -> {
            Slots slots = store.slots;
            return Math.min((long) offset + limit, slots.size()) <= SHORT_WALK
                    && collect(slots.order, slots.table.entries, offset, limit, keys);
        });
        if (!done) {
            Copy<Object> copy = copy(true, slots -> null);
            collect(copy.order, copy.entries, offset, limit, keys);
        }
        return keys;
    }

    @SuppressWarnings("unchecked")
    private boolean collect(SlotList order, @Nullable Object[] entries, int offset, int limit, List<K> keys) {
        int rank = 0;
        for (int slot = order.oldest(); slot != 0 && keys.size() < limit; slot = order.newer(slot)) {
            if (rank++ >= offset) {
                keys.add((K) entries[2 * slot]);
            }
        }
        return true;
    }

    /** The matching keys among those held and those given, which are read in the same turn under the lock. */
    List<K> matching(Predicate<? super K> predicate, Function<Slots, List<K>> others) {
        Copy<List<K>> copy = copy(true, others);
        List<K> keys = copy.extra == null ? new ArrayList<>() : new ArrayList<>(copy.extra);
        collect(copy.order, copy.entries, 0, Integer.MAX_VALUE, keys);
        keys.removeIf(predicate.negate());
        return keys;
    }

    private record Found(int slot, long ageNanos, long weight, long nanosLeft) {}

    @Nullable
    EntryInfo inspect(K key) {
        int hash = Hashes.of(key);
        Copy<Found> copy = copy(false, slots -> describe(slots, slots.table.find(key, hash)));
        Found found = copy.extra;
        if (found == null) {
            return null;
        }
        int rank = 0;
        for (int slot = copy.order.oldest(); slot != found.slot(); slot = copy.order.newer(slot)) {
            rank++;
        }
        return new EntryInfo(rank, found.ageNanos(), found.weight(), found.nanosLeft());
    }

    private @Nullable Found describe(Slots slots, int slot) {
        if (slot == 0) {
            return null;
        }
        Expiry expiry = slots.expiry;
        long age = expiry == null ? engine.nanosSince(slots.order.tick(slot)) : store.now() - expiry.writtenAt(slot);
        long expiresAt = slots.expiresAt(slot);
        long left = expiresAt == Lifetimes.NEVER ? Lifetimes.NEVER : expiresAt - store.now();
        return new Found(slot, age, slots.weight(slot), left);
    }
}
