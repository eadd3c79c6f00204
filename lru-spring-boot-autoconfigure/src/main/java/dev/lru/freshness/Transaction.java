package dev.lru.freshness;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.LostWrites;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Write;
import dev.lru.freshness.HeldValues.Held;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the caches know of one transaction, thread-bound or reactive. Its evicts act at once and again at its end. Its
 * values are its own until it commits.
 *
 * <p>A future that began in it may finish on any thread, so its state is guarded by its monitor. No cache is changed
 * under that.
 */
public final class Transaction {

    enum State {
        OPEN,
        COMMITTED,
        /** It was rolled back, or nobody knows. */
        FAILED,
        /** It goes on, but its outcome will never be reported. */
        UNWATCHED
    }

    /** The framework's side of a thread-bound transaction. */
    public interface Binding {

        /** That of a reactive transaction, which no thread enters. */
        Binding NO_THREAD = () -> true;

        /** Whether the thread is no longer in it, not even for its callbacks. */
        boolean isOver();

        default boolean isSuspended() {
            return false;
        }
    }

    /** No clean-up after a commit takes this long. */
    private static final int LONGEST_CLEAN_UP_TICKS = Housekeeper.TICKS_IN_A_MINUTE;

    /** Also the moment at which it was first seen. */
    public final long id;

    /** When its data may first have been read. */
    final long since;

    /** The one that was innermost on this thread before. */
    @Nullable
    Transaction outer;

    private final Binding binding;
    private final boolean readOnly;
    private final boolean readsUncommitted;
    private volatile @Nullable Transaction enclosing;
    private volatile State state = State.OPEN;
    private volatile boolean changed;
    private volatile boolean wrote;

    private volatile int partialRollbacks;

    private BooleanSupplier isCleanedUp = () -> true;
    private @Nullable Evictions evictions;
    private @Nullable Map<GuardedCache, HeldValues> values;
    private @Nullable List<Runnable> claims;
    private @Nullable Set<GuardedCache> hiddenCaches;
    private @Nullable UnsettledWrites afterTheEnd;

    public Transaction(long since, boolean readOnly, boolean readsUncommitted, Binding binding) {
        this.binding = binding;
        this.id = Moments.next();
        this.since = since;
        this.readOnly = readOnly;
        this.readsUncommitted = readsUncommitted;
    }

    /** Work in this transaction may also use the other's connection, so nothing is published before both commit. */
    public void encloseIn(@Nullable Transaction other) {
        enclosing = other;
    }

    public Binding binding() {
        return binding;
    }

    public @Nullable Transaction enclosing() {
        return enclosing;
    }

    public @Nullable Transaction outer() {
        return outer;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public boolean isSuspended() {
        return binding.isSuspended();
    }

    /** Nothing that it loads or puts will be stored. What it evicts stays out until it is cleaned up. */
    public synchronized void giveUp(BooleanSupplier isCleanedUp) {
        this.isCleanedUp = isCleanedUp;
        state = State.UNWATCHED;
    }

    boolean isUnwatched() {
        return state == State.UNWATCHED;
    }

    /** Until this is true, the transaction reads what everybody else reads. */
    public boolean hasChanges() {
        Transaction other = enclosing;
        return changed || (other != null && other.hasChanges());
    }

    /** Changes whenever work in it, or around it, is rolled back. */
    int rollbacks() {
        Transaction other = enclosing;
        return partialRollbacks + (other == null ? 0 : other.rollbacks());
    }

    /** Whether nothing that is loaded in it from now on can be trusted. */
    boolean isSpoiled() {
        Transaction other = enclosing;
        return (state == State.FAILED && !readOnly)
                || isUnwatched()
                || hasWrittenAfterTheEnd()
                || (other != null && other.isSpoiled());
    }

    private synchronized boolean hasWrittenAfterTheEnd() {
        return afterTheEnd != null;
    }

    /** The open transaction whose uncommitted data a load in this one could read, or null if there is none. */
    @Nullable
    Transaction holder() {
        Transaction other = enclosing;
        Transaction outerHolder = other == null ? null : other.holder();
        return isOpen() && (!readOnly || wrote || readsUncommitted || outerHolder != null) ? this : outerHolder;
    }

    // Reading

    /** The transaction's own entry for the key, if it has one that still stands. */
    @Nullable
    Entry own(GuardedCache cache, Key key) {
        Held held;
        synchronized (this) {
            HeldValues ofCache = values == null ? null : values.get(cache);
            held = ofCache == null ? null : ofCache.get(key);
        }
        if (held != null) {
            long now = held.write().writtenAt();
            boolean expires = held.write().deadline(now) != Lifetimes.NEVER;
            if (!held.isOutdated() && !(expires && held.write().deadline(now) <= cache.entries.now())) {
                return held.write().entry(now);
            }
        }
        Transaction other = enclosing;
        return other == null ? null : other.own(cache, key);
    }

    synchronized boolean holdsValuesOf(GuardedCache cache) {
        HeldValues ofCache = values == null ? null : values.get(cache);
        return ofCache != null && ofCache.anyStands();
    }

    /** Whether it has made the committed entry of this key out of date. */
    boolean hides(GuardedCache cache, Key key) {
        Evictions pending;
        synchronized (this) {
            if (hiddenCaches != null && hiddenCaches.contains(cache)) {
                return true;
            }
            pending = evictions;
        }
        Transaction other = enclosing;
        return (pending != null && pending.covers(cache, key)) || (other != null && other.hides(cache, key));
    }

    /** Whether it has made a committed entry with these labels out of date. */
    boolean hidesAny(Freshness manager, long[] labels) {
        if (labels.length == 0) {
            return false;
        }
        Evictions pending;
        synchronized (this) {
            pending = evictions;
        }
        Transaction other = enclosing;
        return (pending != null && pending.coversAny(manager, labels))
                || (other != null && other.hidesAny(manager, labels));
    }

    /** The cache may hold an old value under a key that is not known yet. */
    synchronized void hide(GuardedCache cache) {
        hiddenCaches = hiddenCaches != null ? hiddenCaches : new HashSet<>();
        hiddenCaches.add(cache);
        changed = true;
    }

    // Writing

    /** Adds to the evicts that are made again at the end, or in a callback after it, once its connection is released. */
    void repeat(Consumer<Evictions> addition) {
        UnsettledWrites late = null;
        synchronized (this) {
            if (isOpen()) {
                evictions = evictions != null ? evictions : new Evictions();
                addition.accept(evictions);
                wrote = true;
                changed = true;
                return;
            }
            if (!isCleanedUp.getAsBoolean()) {
                afterTheEnd = afterTheEnd != null ? afterTheEnd : new UnsettledWrites(id, isCleanedUp, true);
                late = afterTheEnd;
            }
        }
        if (late != null) {
            late.change(addition);
        }
        Transaction other = enclosing;
        if (other != null) {
            other.repeat(addition);
        }
    }

    /** The key has been given its new value, for everybody and for good. */
    void spare(GuardedCache cache, Key key) {
        Evictions pending;
        UnsettledWrites late;
        synchronized (this) {
            pending = evictions;
            late = afterTheEnd;
        }
        if (pending != null) {
            pending.spare(cache, key);
        }
        if (late != null) {
            late.change(evicts -> evicts.spare(cache, key));
        }
        Transaction other = enclosing;
        if (other != null) {
            other.spare(cache, key);
        }
    }

    /** Keeps a value until the commit. Returns false if the transaction has ended. */
    boolean hold(Held held) {
        GuardedCache cache = held.author().cache;
        boolean fits;
        synchronized (this) {
            if (!isOpen()) {
                return false;
            }
            values = values != null ? values : new LinkedHashMap<>(4);
            fits = values.computeIfAbsent(cache, absent -> new HeldValues()).add(held);
            changed = true;
        }
        if (!fits) {
            cache.entries.countRefusal();
        }
        return true;
    }

    /** Runs the action once its values are published or dropped. */
    synchronized void onRelease(Runnable action) {
        claims = claims != null ? claims : new ArrayList<>();
        claims.add(action);
        wrote = true;
    }

    // Ending

    /** Whether it matters to any cache if the commit turns out to be a rollback. */
    public synchronized boolean hasValuesAtStake() {
        return values != null || (!readOnly && Caller.current().call() != null);
    }

    /** After a rollback to a savepoint, nothing tells which values still stand. Its evicts all do. */
    public void rollBackPart() {
        List<Runnable> released;
        synchronized (this) {
            partialRollbacks = partialRollbacks + 1;
            values = null;
            released = claims;
            claims = null;
        }
        if (released != null) {
            released.forEach(Runnable::run);
        }
    }

    /** Makes its evicts again now, without ending it. */
    public void repeatEvicts() {
        Evictions pending;
        synchronized (this) {
            pending = evictions;
        }
        if (pending != null) {
            pending.repeat(id);
        }
    }

    /**
     * Repeats its evicts, and publishes its values if it committed. Only the first call counts.
     *
     * @param isCleanedUp tells when its connection is released. Callbacks can write through that until then.
     */
    @SuppressWarnings("NonAtomicVolatileUpdate") // See LostWrites.
    public void finish(boolean committed, BooleanSupplier isCleanedUp) {
        try {
            end(committed, isCleanedUp);
        } catch (RuntimeException | Error halfway) {
            LostWrites.count++;
            throw halfway;
        }
    }

    private void end(boolean committed, BooleanSupplier isCleanedUp) {
        Evictions pending;
        List<Held> held = new ArrayList<>(0);
        List<Runnable> released;
        int endedAt = Housekeeper.tick();
        synchronized (this) {
            if (!isOpen()) {
                return;
            }
            this.isCleanedUp =
                    () -> isCleanedUp.getAsBoolean() || Housekeeper.tick() - endedAt > LONGEST_CLEAN_UP_TICKS;
            state = committed ? State.COMMITTED : State.FAILED;
            pending = evictions;
            if (committed && values != null) {
                values.forEach((cache, ofCache) -> ofCache.addTo(held));
            }
            released = claims != null ? claims : List.of();
            evictions = null;
            values = null;
            claims = null;
        }
        if (pending != null || !held.isEmpty() || !released.isEmpty()) {
            Notifications.after(() -> apply(pending, held, released));
        }
    }

    private void apply(@Nullable Evictions pending, List<Held> held, List<Runnable> released) {
        Transaction other = enclosing;
        Transaction next = other == null ? null : other.holder();
        try {
            // Before its own evicts are repeated, which would outdate everything.
            held.removeIf(Transaction::cannotBePublished);
            if (other != null) {
                // Even with no evicts: the other now reads what this one has written.
                other.repeat(pending != null ? pending::addTo : none -> {});
            }
            if (pending != null) {
                for (Held value : held) {
                    if (next == null && value.write().kind() == Write.Kind.PUT) {
                        pending.replace(value.author().cache, value.write().key());
                    }
                }
                pending.repeat(id);
            }
            for (Held value : held) {
                if (next == null) {
                    value.author().cache.publish(value.write(), value.author());
                } else {
                    pass(value, next);
                }
            }
        } finally {
            released.forEach(next == null ? Runnable::run : next::onRelease);
        }
    }

    /** Leaves a value to the transaction that encloses this one. */
    private static void pass(Held value, Transaction next) {
        long now = Moments.now();
        if (!value.author().cache.isContested(value.write(), value.author())) {
            value.author().rebase(next.id, now);
            next.hold(new Held(value.write(), value.author(), now));
        }
    }

    /** A load that follows the transaction's own evict may have run before the change that the evict stands for. */
    private static boolean cannotBePublished(Held held) {
        try {
            return !held.author().cache.isUnchanged(held.write().key())
                    || (held.write().kind() == Write.Kind.FILL
                            ? held.isWrittenSince(held.author().labelsSince)
                            : held.isOutdated());
        } catch (RuntimeException brokenKey) {
            return true;
        }
    }
}
