package dev.lru.cache.transaction;

import dev.lru.cache.transaction.Changes.Held;
import dev.lru.cache.transaction.Transaction.Outcome;
import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.SharedResult;
import dev.lru.core.internal.Window;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A cache as one transaction sees it: its own {@link Changes} over what is committed. Once the transaction has an
 * outcome, as in an after-commit callback, writes go straight through.
 *
 * <p>It is synchronized because a future that was started in the transaction may complete on any thread.
 */
final class Overlay implements View {

    private final Transaction transaction;
    private final Engine<Object, Object> engine;
    private final Window window;

    /** The transaction's running loads. Only its own callers may wait for one, since it may read uncommitted rows. */
    private final Map<Load<Object>, OwnLoad> loads = new HashMap<>();

    /** Dates the loads of keys that others had already written since the transaction began. */
    private @Nullable Window laterWindow;

    private boolean hidesCommitted;
    private @Nullable Changes changes;
    private @Nullable Outcome outcome;

    Overlay(Transaction transaction, Engine<Object, Object> engine, @Nullable Outcome outcome) {
        this.transaction = transaction;
        this.engine = engine;
        this.outcome = outcome;
        window = transaction.window();
    }

    boolean isOver(Engine<Object, Object> other) {
        return engine == other;
    }

    @Override
    public synchronized @Nullable Object read(Object key) {
        Object own = own(key);
        if (own != ABSENT) {
            return own;
        }
        if (hides(key)) {
            engine.count(key, false);
            return ABSENT;
        }
        return engine.read(key);
    }

    @Override
    public synchronized @Nullable Object hit(Object key) {
        Object own = own(key);
        return own != ABSENT || hides(key) ? own : engine.hit(key);
    }

    private @Nullable Object own(Object key) {
        Held held = changes == null ? null : changes.held(key);
        if (held == null) {
            return ABSENT;
        }
        engine.count(key, true);
        return held.value();
    }

    private boolean hides(Object key) {
        return hidesCommitted || (changes != null && changes.hides(key));
    }

    synchronized void hideCommitted() {
        hidesCommitted = true;
        transaction.changed();
    }

    @Override
    @SuppressWarnings("unchecked")
    public synchronized @Nullable Object begin(Object key, boolean shared) {
        Object own = own(key);
        if (own != ABSENT) {
            return own;
        }
        SharedResult running = shared ? sharedLoadOf(key) : null;
        if (running != null) {
            engine.count(key, true);
            return running;
        }
        Object found = hides(key) ? engine.beginAnyway(key) : engine.begin(key, false);
        if (found instanceof Load<?> begun) {
            Load<Object> load = (Load<Object>) begun;
            loads.put(load, new OwnLoad(load, quietWindow(load), shared ? load.shareLocally() : null));
            if (outcome != null && isLost(load)) {
                engine.abandon(load);
            }
        }
        return found;
    }

    private @Nullable SharedResult sharedLoadOf(Object key) {
        for (OwnLoad own : loads.values()) {
            if (own.shared() != null && key.equals(own.load().key()) && !own.isOutdatedIn(engine)) {
                return own.shared();
            }
        }
        return null;
    }

    /** A window in which nobody else has written the load's key so far. */
    private Window quietWindow(Load<Object> load) {
        if (outcome != null || !engine.isContested(load, window)) {
            return window;
        }
        if (laterWindow == null || engine.isContested(load, laterWindow)) {
            closeLaterWindow();
            laterWindow = Window.open();
        }
        return laterWindow;
    }

    private void closeLaterWindow() {
        if (laterWindow != null) {
            laterWindow.close();
        }
    }

    /** Whether a load that outlasts the transaction may have read something that no longer stands. */
    private boolean isLost(Load<Object> load) {
        return outcome != Outcome.COMMITTED || hides(load.key()) || engine.isContested(load, window);
    }

    @Override
    public synchronized void fill(Load<Object> load, @Nullable Object value) {
        OwnLoad own = loads.remove(load);
        if (outcome != null) {
            engine.fill(load, value);
        } else if (engine.abandon(load) && own != null) {
            changes().hold(load.key(), value, own, transaction.level());
        }
    }

    @Override
    public synchronized boolean abandon(Load<Object> load) {
        loads.remove(load);
        return engine.abandon(load);
    }

    @Override
    public synchronized @Nullable Object standIn(Load<Object> load, Throwable failure) {
        if (hides(load.key())) {
            abandon(load);
            return ABSENT;
        }
        loads.remove(load);
        return engine.standIn(load, failure);
    }

    @Override
    public synchronized void put(Object key, @Nullable Object value, @Nullable Window writer) {
        beatLoads(key::equals);
        if (outcome == null) {
            changes().hold(key, value, null, transaction.level());
        } else {
            engine.put(key, value, window);
        }
    }

    @Override
    public synchronized @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        if (outcome != null) {
            return engine.putIfAbsent(key, value);
        }
        Object present = read(key);
        if (present == ABSENT) {
            put(key, value, null);
        }
        return present;
    }

    @Override
    public synchronized void evict(Object key, @Nullable Window writer) {
        beatLoads(key::equals);
        if (outcome == null) {
            changes().evict(key, transaction.level());
        } else {
            engine.remove(key, window, true);
        }
    }

    @Override
    public synchronized boolean evictNow(Object key) {
        boolean own = changes != null && changes.held(key) != null;
        boolean hidden = hides(key);
        boolean committed = engine.remove(key, window, false);
        evict(key, null);
        return own || (committed && !hidden);
    }

    @Override
    public synchronized void evictIf(Predicate<Object> keys) {
        beatLoads(keys);
        if (outcome == null) {
            changes().evictIf(keys, transaction.level());
        } else {
            engine.removeIf(keys, window);
        }
    }

    @Override
    public synchronized void clear(@Nullable Window writer) {
        beatLoads(key -> true);
        if (outcome == null) {
            changes().clear(transaction.level());
        } else {
            engine.clear(window, true);
        }
    }

    @Override
    public synchronized boolean clearNow() {
        boolean own = changes != null && changes.holdsValues();
        boolean committed = engine.clear(window, false);
        clear(null);
        return own || committed;
    }

    private void beatLoads(Predicate<Object> keys) {
        if (!loads.isEmpty()) {
            loads.keySet().stream()
                    .filter(load -> keys.test(load.key()))
                    .toList()
                    .forEach(this::abandon);
        }
    }

    private Changes changes() {
        if (changes == null) {
            changes = new Changes(engine);
            transaction.changed();
        }
        return changes;
    }

    /** After a rollback to a savepoint. */
    synchronized void takeBack(Consumer<Changes> how) {
        beatLoads(key -> true);
        if (changes != null) {
            how.accept(changes);
        }
    }

    synchronized void finish(Outcome outcome) {
        this.outcome = outcome;
        closeLaterWindow();
        try {
            loads.keySet().stream().filter(this::isLost).toList().forEach(this::abandon);
            Changes pending = changes;
            changes = null;
            if (pending == null || outcome == Outcome.ROLLED_BACK) {
                return;
            }
            if (outcome == Outcome.UNKNOWN) {
                pending.forgetValues();
            }
            pending.apply(window);
        } catch (RuntimeException failure) {
            // The database has committed, so this cannot fail the caller, and nothing stale may stay.
            changes = null;
            engine.clear(window, true);
            LogFactory.getLog(Overlay.class).warn("Cleared a cache: a transaction's changes failed to apply", failure);
        }
    }
}
