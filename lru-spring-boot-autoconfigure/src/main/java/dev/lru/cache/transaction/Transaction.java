package dev.lru.cache.transaction;

import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Window;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;

/** What the caches know of one transaction, thread-bound or reactive. It loads without spring-tx. */
public final class Transaction {

    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        /** The commit failed, and the database may or may not have the changes. */
        UNKNOWN;

        /** Both kinds of Spring transaction use these constants, which the compiler inlines. */
        static Outcome of(int status) {
            return switch (status) {
                case TransactionSynchronization.STATUS_COMMITTED -> COMMITTED;
                case TransactionSynchronization.STATUS_ROLLED_BACK -> ROLLED_BACK;
                default -> UNKNOWN;
            };
        }
    }

    private final Window window;
    private final List<Overlay> overlays = new CopyOnWriteArrayList<>();
    private volatile @Nullable Outcome outcome;
    private volatile boolean changed;
    private volatile boolean commitSent;

    // Written only by the transaction's own flow of control.
    private volatile int level;
    private volatile int suspensions;
    private volatile int savepointRollbacks;

    /** @param window open since the transaction began */
    Transaction(Window window) {
        this.window = window;
    }

    /** For a transaction that began unseen, because its manager is not a bean. */
    static Transaction adopt(@Nullable Integer isolation) {
        Window window = Window.open();
        if (isolation != null && isolation >= TransactionDefinition.ISOLATION_REPEATABLE_READ) {
            // Its snapshot is of unknown age, so none of its values can be trusted.
            window.forfeit();
        }
        return new Transaction(window);
    }

    Window window() {
        return window;
    }

    /**
     * The writer of an evict that is made at once on this transaction's behalf. A rollback to a savepoint could bring
     * back the value that it replaces, so then it counts as somebody else's.
     */
    public @Nullable Window writerOfLastingEvicts() {
        return level == 0 ? window : null;
    }

    /** Counts the times that work ran outside this transaction while it was open. */
    public int suspensions() {
        return suspensions;
    }

    public int savepointRollbacks() {
        return savepointRollbacks;
    }

    /** Until this is true, the transaction reads what everybody else reads. */
    public boolean hasChanges() {
        return changed;
    }

    Overlay view(Engine<Object, Object> engine) {
        Overlay overlay = find(engine);
        return overlay != null ? overlay : add(engine);
    }

    private @Nullable Overlay find(Engine<Object, Object> engine) {
        for (Overlay overlay : overlays) {
            if (overlay.isOver(engine)) {
                return overlay;
            }
        }
        return null;
    }

    private synchronized Overlay add(Engine<Object, Object> engine) {
        Overlay overlay = find(engine);
        if (overlay == null) {
            overlay = new Overlay(this, engine, outcome);
            overlays.add(overlay);
        }
        return overlay;
    }

    void changed() {
        changed = true;
    }

    /** The number of savepoints set so far. */
    int level() {
        return level;
    }

    /** Returns the level to pass to {@link #rollBackTo}. */
    synchronized int savepoint() {
        level = level + 1;
        return level;
    }

    /** With no level, as for a savepoint that was not seen, every held value goes and every evict stays. */
    void rollBackTo(@Nullable Integer level) {
        synchronized (this) {
            savepointRollbacks = savepointRollbacks + 1;
        }
        for (Overlay overlay : overlays) {
            overlay.takeBack(level == null ? Changes::forgetValues : changes -> changes.rollBackTo(level));
        }
    }

    synchronized void suspended() {
        suspensions = suspensions + 1;
    }

    void commitSent() {
        commitSent = true;
    }

    /** Spring also reports a rollback after a commit that threw, though the database may have made that commit. */
    Outcome outcomeOf(int status) {
        Outcome reported = Outcome.of(status);
        return reported == Outcome.ROLLED_BACK && commitSent ? Outcome.UNKNOWN : reported;
    }

    /** Applies or drops the changes. Only the first call counts. */
    void finish(Outcome outcome) {
        synchronized (this) {
            if (this.outcome != null) {
                return;
            }
            this.outcome = outcome;
        }
        for (Overlay overlay : overlays) {
            overlay.finish(outcome);
        }
    }

    /** Whether the transaction has ended in anything but a commit. */
    public boolean hasFailed() {
        return outcome != null && outcome != Outcome.COMMITTED;
    }
}
