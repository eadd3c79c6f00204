package dev.lru.freshness.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Housekeeper;
import dev.lru.core.internal.Key;
import dev.lru.core.internal.Notifications;
import dev.lru.core.internal.Write;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.CacheGroup;
import dev.lru.freshness.guard.GuardedCache;
import dev.lru.freshness.ledger.OwnWrites;
import dev.lru.freshness.ledger.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the caches know of one transaction, thread-bound or reactive. Its evicts act at once and again at its end. Its
 * values are its own until it commits.
 */
public class Transaction extends Scope {

    /** For a transaction that leaves nothing to clean up, or whose clean-up cannot be seen. */
    public static final BooleanSupplier CLEANED_UP = () -> true;

    private enum State {
        OPEN,
        COMMITTED,

        /** It was rolled back, or nobody knows. */
        FAILED,

        /** It goes on, but its outcome will never be reported. */
        UNWATCHED
    }

    private final boolean readOnly;
    private final boolean readsUncommitted;
    private @Nullable Transaction outer;
    private volatile @Nullable Transaction enclosing;
    private volatile State state = State.OPEN;
    private volatile boolean changed;
    private volatile int partialRollbacks;
    private volatile @Nullable Changes changes;
    private volatile @Nullable BooleanSupplier hasUnsentWrites;
    private @Nullable List<Runnable> claims;
    private BooleanSupplier isCleanedUp = CLEANED_UP;

    /** What callbacks evict after the end. Their statements may land until the connection is released. */
    private volatile @Nullable Changes lateChanges;

    public Transaction(long since, boolean readOnly, boolean readsUncommitted) {
        super(since);
        this.readOnly = readOnly;
        this.readsUncommitted = readsUncommitted;
    }

    // What the framework knows. The defaults are those of a reactive transaction, which no thread enters.

    /** Whether the thread is no longer in it, not even for its callbacks. */
    public boolean isOver() {
        return true;
    }

    public boolean isSuspended() {
        return false;
    }

    /** Says that a value is about to be computed in it, so that its true outcome will matter. */
    public void expectValues() {}

    // Its place among others

    /** The transaction that was the thread's innermost before, even if it is suspended now. */
    public final @Nullable Transaction outer() {
        return outer;
    }

    public final void beginAfter(@Nullable Transaction innermost, @Nullable Scope request) {
        outer = innermost;
        beginIn(innermost != null ? innermost : request);
    }

    /** The transaction whose connection this one's work may use too. Nothing is published before both commit. */
    public final @Nullable Transaction enclosing() {
        return enclosing;
    }

    public final void encloseIn(@Nullable Transaction other) {
        enclosing = other;
    }

    // Its state, with that of the enclosing transactions

    public final boolean isReadOnly() {
        return readOnly;
    }

    public final boolean isOpen() {
        return state == State.OPEN;
    }

    public final boolean isUnwatched() {
        return state == State.UNWATCHED;
    }

    /** Until this is true, the transaction reads what everybody else reads. */
    public final boolean hasChanges() {
        Transaction other = enclosing;
        return changed || (other != null && other.hasChanges());
    }

    /** Changes whenever work in it, or around it, is rolled back. */
    public final int rollbacks() {
        Transaction other = enclosing;
        return partialRollbacks + (other == null ? 0 : other.rollbacks());
    }

    /** Whether nothing that is loaded in it from now on can be trusted. */
    public final boolean isSpoiled() {
        Transaction other = enclosing;
        return (state == State.FAILED && !readOnly)
                || isUnwatched()
                || lateChanges != null
                || (other != null && other.isSpoiled());
    }

    /** The open transaction whose uncommitted data a load in this one could read, or null if there is none. */
    public final @Nullable Transaction holder() {
        Transaction other = enclosing;
        Transaction outerHolder = other == null ? null : other.holder();
        return isOpen() && (!readOnly || changed || readsUncommitted || outerHolder != null) ? this : outerHolder;
    }

    // Reading

    @Override
    public final @Nullable Entry own(GuardedCache cache, Key key, long readerSince) {
        if (owesWritesTo(cache)) {
            return null;
        }
        Entry own = super.own(cache, key, 0);
        Transaction other = enclosing;
        return own != null || other == null ? own : other.own(cache, key, 0);
    }

    /** Whether it has made the committed entry of this key out of date. */
    public final boolean hides(GuardedCache cache, Key key) {
        Changes made = changes;
        Transaction other = enclosing;
        return (made != null && made.covers(cache, key))
                || owesWritesTo(cache)
                || (other != null && other.hides(cache, key));
    }

    /** Says that its writes may wait in memory, where they have evicted nothing yet. The check tells whether any does. */
    public final void mayDeferWrites(BooleanSupplier check) {
        hasUnsentWrites = check;
        changed = true;
    }

    private boolean owesWritesTo(GuardedCache cache) {
        BooleanSupplier check = hasUnsentWrites;
        return check != null && cache.restsOnTables() && isOpen() && check.getAsBoolean();
    }

    /** Whether it has made a committed entry with these labels out of date. */
    public final boolean hidesAny(long[] labels) {
        Changes made = changes;
        Transaction other = enclosing;
        return labels.length > 0
                && ((made != null && made.coversAny(labels)) || (other != null && other.hidesAny(labels)));
    }

    // Writing

    /** Adds to the evicts that are made again at the end, or in a callback after it, once the connection is released. */
    public final void change(CacheGroup group, Consumer<Changes> addition) {
        synchronized (this) {
            if (isOpen()) {
                addition.accept(changes());
                return;
            }
            if (!isCleanedUp.getAsBoolean()) {
                addition.accept(lateChanges(group));
            }
        }
        Transaction other = enclosing;
        if (other != null) {
            other.change(group, addition);
        }
    }

    /** The cache may hold an old value under a key that is not known yet. */
    public final synchronized void hide(GuardedCache cache) {
        changes().addUnknownKey(cache);
    }

    private Changes changes() {
        Changes made = changes;
        if (made == null) {
            made = new Changes();
            changes = made;
            changed = true;
        }
        return made;
    }

    private Changes lateChanges(CacheGroup group) {
        Changes late = lateChanges;
        if (late == null) {
            late = new Changes();
            late.keepOpen();
            // No clean-up takes a minute, and after an Error it may never come.
            int from = Housekeeper.tick();
            BooleanSupplier released = isCleanedUp;
            group.checkAtEachCall(late.closeWhen(
                    () -> released.getAsBoolean()
                            || (!isUnwatched() && Housekeeper.tick() - from > Housekeeper.TICKS_IN_A_MINUTE),
                    lastWriter(Writer.NOBODY)));
            lateChanges = late;
        }
        return late;
    }

    /** The key has been given its new value, for everybody and for good. */
    public final void spare(GuardedCache cache, Key key) {
        for (Transaction each = this; each != null; each = each.enclosing) {
            for (Changes made : new Changes[] {each.changes, each.lateChanges}) {
                if (made != null) {
                    made.spare(cache, key);
                }
            }
        }
    }

    /** Keeps a value until the commit. Returns false if the transaction has ended. */
    public final boolean hold(Write write, Author author) {
        expectValues();
        Held held = Held.of(write, author);
        boolean fits;
        synchronized (this) {
            if (!isOpen()) {
                return false;
            }
            fits = held == null || add(held);
            if (!changed) {
                changed = true;
            }
        }
        if (!fits) {
            author.cache.entries.countRefusal();
        }
        return true;
    }

    /** Runs the action once the transaction's values are published or dropped. */
    public final synchronized void onRelease(GuardedCache cache, Runnable action) {
        claims = claims != null ? claims : new ArrayList<>();
        if (claims.isEmpty() || !Arrays.asList(changes().atStake).contains(cache)) {
            changes().addAtStake(cache);
        }
        claims.add(action);
    }

    // Ending

    /** Nothing that it loads or puts will be stored. What it evicts stays out until it is cleaned up. */
    public final synchronized void giveUp(BooleanSupplier isCleanedUp) {
        this.isCleanedUp = isCleanedUp;
        state = State.UNWATCHED;
    }

    /** After a rollback to a savepoint, nothing tells which values still stand. Its evicts all do. */
    public final void rollBackPart() {
        List<Runnable> released;
        synchronized (this) {
            partialRollbacks = partialRollbacks + 1;
            HeldValues unused = takeValues();
            released = requireNonNullElse(claims, List.of());
            claims = null;
        }
        released.forEach(Runnable::run);
    }

    /** Makes its evicts again now, without ending it. */
    public final void repeatEvicts() {
        Changes made = changes;
        if (made != null) {
            made.repeat(writerFor(Writer.NOBODY, 0));
        }
    }

    /**
     * Repeats its evicts, and publishes its values if it committed. Only the first call counts.
     *
     * @param isCleanedUp tells when its connection is released. Callbacks can write through that until then.
     * @param call the writes of the call whose method the transaction is part of, if any
     */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public final void finish(boolean committed, BooleanSupplier isCleanedUp, @Nullable OwnWrites call) {
        Changes made = changes;
        try {
            HeldValues values;
            List<Runnable> released;
            synchronized (this) {
                if (!isOpen()) {
                    return;
                }
                this.isCleanedUp = isCleanedUp;
                state = committed ? State.COMMITTED : State.FAILED;
                made = changes;
                changes = null;
                values = takeValues();
                released = claims;
                claims = null;
            }
            if (made != null || (committed && values != null)) {
                Changes evicts = made;
                List<Held> held = committed ? publishable(values) : List.of();
                if (evicts == null && enclosing == null && held.size() == 1) {
                    held.get(0).cache().publish(held.get(0).write(), held.get(0).author());
                } else {
                    Notifications.after(() -> apply(evicts, held, requireNonNullElse(released, List.of()), call));
                }
            }
        } catch (Error halfway) {
            if (made != null) {
                for (GuardedCache cache : made.atStake) {
                    cache.damage++;
                    cache.group.damage++;
                }
            }
            throw halfway;
        }
    }

    /** Ask before the evicts are repeated, which would outdate every value. */
    private static List<Held> publishable(@Nullable HeldValues values) {
        if (values == null) {
            return List.of();
        }
        List<Held> held = new ArrayList<>(2);
        for (HeldValues ofCache = values; ofCache != null; ofCache = ofCache.next) {
            for (Held value : ofCache.all()) {
                long now = value.author().settledMoment();
                if (value.mayBePublished()) {
                    value.author().reading(now, 0);
                    held.add(value);
                }
            }
        }
        return held;
    }

    private void apply(@Nullable Changes evicts, List<Held> held, List<Runnable> released, @Nullable OwnWrites call) {
        Transaction other = enclosing;
        Transaction next = other == null ? null : other.holder();
        Writer writer = evicts == null
                ? Writer.NOBODY
                : lastWriter(held.isEmpty() ? requireNonNullElse(call, Writer.NOBODY) : new OwnWrites(call));
        try {
            if (evicts != null) {
                if (other != null && evicts.atStake.length > 0) {
                    other.change(evicts.atStake[0].group, evicts::addTo);
                }
                for (int i = 0; i < held.size(); i++) {
                    Held value = held.get(i);
                    if (next == null && value.write().kind() == Write.Kind.PUT) {
                        evicts.replace(
                                value.cache(),
                                value.write().key(),
                                value.author().change());
                    }
                }
                evicts.repeat(writer);
            }
            for (int i = 0; i < held.size(); i++) {
                Held value = held.get(i);
                Author author = value.author().by(writer);
                if (next == null) {
                    value.cache().publish(value.write(), author);
                } else {
                    next.hold(value.write(), author);
                }
            }
        } finally {
            released.forEach(
                    next == null || evicts == null ? Runnable::run : claim -> next.onRelease(evicts.atStake[0], claim));
        }
    }
}
