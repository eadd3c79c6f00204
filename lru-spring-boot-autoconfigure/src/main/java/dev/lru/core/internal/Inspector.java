package dev.lru.core.internal;

import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.EntryInfo;
import dev.lru.core.inspect.Features;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.inspect.MemoryAccount;
import dev.lru.core.inspect.TrafficListener;
import dev.lru.core.order.KeepRecent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a cache without holding up traffic. Following a million links takes far longer than copying them, so a long
 * walk is made on a copy, outside the lock.
 */
final class Inspector implements Inspection {

    /** As many slots as may be visited under the lock. */
    private static final int SHORT_WALK = 4_096;

    private final Settings<?, ?> settings;
    private final Store store;
    private final StoreLock lock;
    private final Timekeeper time;
    private final CacheState state;
    private volatile boolean releasesExpired;
    private volatile boolean closed;
    private volatile Runnable chore = () -> {};

    Inspector(Settings<?, ?> settings, Store store, StoreLock lock, Timekeeper time) {
        this.settings = settings;
        this.store = store;
        this.lock = lock;
        this.time = time;
        state = new StoreState(store, time);
    }

    @Override
    public <T> T read(Function<CacheState, T> reader) {
        return lock.whenTidy(() -> reader.apply(state));
    }

    @Override
    public List<Object> page(int offset, int limit) {
        Supplier<List<Object>> page = lock.whenTidy(() -> {
            Slots slots = store.slots;
            if (Math.min((long) offset + limit, slots.size()) <= SHORT_WALK) {
                List<Object> keys = walk(slots.recency::newer, slots.table::key, offset, limit);
                return () -> keys;
            }
            IntUnaryOperator newer = slots.recency.copyOfNewer();
            IntFunction<Object> keys = slots.table.copyOfKeys();
            return () -> walk(newer, keys, offset, limit);
        });
        return page.get();
    }

    private static List<Object> walk(IntUnaryOperator newer, IntFunction<Object> keys, int offset, int limit) {
        List<Object> page = new ArrayList<>();
        int rank = 0;
        for (int slot = newer.applyAsInt(0); slot != 0 && page.size() < limit; slot = newer.applyAsInt(slot)) {
            if (rank++ >= offset) {
                page.add(keys.apply(slot));
            }
        }
        return page;
    }

    /** Goes from the highest slot down, a few at a time. Entries only ever move down, so it meets all that stay. */
    List<Key> keysMatching(Predicate<Object> predicate) {
        List<Key> matching = new ArrayList<>();
        List<Key> some = new ArrayList<>();
        for (int end = Integer.MAX_VALUE; end > 1; some.clear()) {
            int below = end;
            end = lock.turn(null, unused -> {
                Table table = store.slots.table;
                int to = Math.min(below, table.slots());
                int from = Math.max(1, to - SHORT_WALK);
                for (int slot = from; slot < to; slot++) {
                    if (table.isHeld(slot)) {
                        some.add(new Key(table.key(slot), table.hash(slot), 0));
                    }
                }
                return from;
            });
            some.stream().filter(key -> predicate.test(key.object)).forEach(matching::add);
        }
        return matching;
    }

    @Override
    public @Nullable EntryInfo inspect(Object key) {
        int hash = Hashes.of(key);
        Supplier<@Nullable EntryInfo> info = lock.whenTidy(() -> {
            int slot = store.slots.table.find(key, hash);
            return slot == 0 ? () -> null : describe(slot);
        });
        return info.get();
    }

    private Supplier<@Nullable EntryInfo> describe(int slot) {
        long writtenAt = state.writtenAt(slot);
        long age = writtenAt == 0 ? nanosSince(store.slots.table.tick(slot)) : store.now() - writtenAt;
        long expiresAt = state.expiresAt(slot);
        long left = expiresAt == Lifetimes.NEVER ? Lifetimes.NEVER : expiresAt - store.now();
        long weight = state.weight(slot);
        IntUnaryOperator newer = store.slots.recency.copyOfNewer();
        return () -> {
            int rank = 0;
            for (int other = newer.applyAsInt(0); other != slot; other = newer.applyAsInt(other)) {
                rank++;
            }
            return new EntryInfo(rank, age, weight, left);
        };
    }

    @Override
    public boolean contains(Object key) {
        return lock.turn(new Key(key, Hashes.of(key), 0), store::isLive);
    }

    @Override
    public void listen(TrafficListener listener) {
        keepTicking();
        lock.whenTidy(() -> {
            store.listen(listener);
            return null;
        });
    }

    @Override
    public void showOperations() {
        lock.whenTidy(() -> {
            store.showOperations();
            return null;
        });
    }

    @Override
    public MemoryAccount account(MemoryAccount.Budget budget, long heaviest) {
        return new StoreAccount(store, lock, settings, budget, heaviest);
    }

    @Override
    public long nanosSince(int tick) {
        return time.nanosSince(tick);
    }

    @Override
    public KeepRecent keepRecent() {
        return settings.keepRecent();
    }

    @Override
    public Features features() {
        return settings.features();
    }

    @Override
    public boolean hasOwnBound() {
        return settings.hasOwnBound();
    }

    @Override
    public @Nullable TimeBounds timeBounds() {
        Lifetimes<?, ?> lifetimes = settings.lifetimes();
        return lifetimes.expires()
                ? new TimeBounds(
                        Duration.ofNanos(lifetimes.afterWriteNanos()), Duration.ofNanos(lifetimes.afterAccessNanos()))
                : null;
    }

    void keepTicking() {
        if (!closed) {
            Housekeeper.serve(this);
        }
    }

    void releaseExpiredInBackground() {
        if (!releasesExpired) {
            releasesExpired = true;
            keepTicking();
        }
    }

    /** Has the housekeeper run this too, on each of its rounds. */
    void onEachRound(Runnable chore) {
        this.chore = chore;
        keepTicking();
    }

    /** Called by the housekeeper. */
    void makeRound() {
        chore.run();
        if (releasesExpired) {
            lock.inTurns(store::dropDead);
        }
    }

    void close() {
        closed = true;
        Housekeeper.dismiss(this);
        store.events.background.stop();
    }
}
