package dev.lru.cache.transaction;

import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has done to one cache, held back until it commits. Each change carries the number of savepoints
 * set before it, so that a rollback to one of them can take it back.
 *
 * <p>Memory is bounded by forgetting, which is always safe: a forgotten value is a miss, and too many evicts are a
 * clear.
 */
final class Changes {

    /** The most values, and the most evicted keys, that are remembered. */
    static final int MOST_KEYS = 100_000;

    private static final int MOST_PREDICATES = 100;
    private static final int NOT_CLEARED = Integer.MAX_VALUE;

    /** A clear at this level is undone by no savepoint. */
    private static final int FOR_GOOD = -1;

    /** A value with the load that gave it, or with none if it was put. */
    record Held(
            Object key, @Nullable Object value, @Nullable OwnLoad load, long weight, long expiresAt, int level) {

        boolean put() {
            return load == null;
        }
    }

    private record Superseded(Held held, int level) {}

    private record Matching(Predicate<Object> keys, int level) {}

    private final Engine<Object, Object> engine;
    private final int mostValues;
    private final long maxWeight;

    private final Map<Object, Held> values = new LinkedHashMap<>(16, 0.75f, true);
    private final Deque<Superseded> undo = new ArrayDeque<>(1);
    private long weight;

    /** The level of each key's first put or evict. */
    private final Map<Object, Integer> written = new HashMap<>();

    private final List<Matching> predicates = new ArrayList<>();
    private int clearedAt = NOT_CLEARED;

    Changes(Engine<Object, Object> engine) {
        this.engine = engine;
        mostValues = Math.min(engine.capacity(), MOST_KEYS);
        maxWeight = engine.maxWeight();
    }

    /** The transaction's own value for the key, if it has a live one. A loaded one gives way to a later write. */
    @Nullable
    Held held(Object key) {
        Held held = values.get(key);
        if (held == null || held.expiresAt() <= engine.now()) {
            return null;
        }
        OwnLoad load = held.load();
        return load != null && load.isOutdatedIn(engine) ? null : held;
    }

    /** Whether the transaction has made the committed value out of date. */
    boolean hides(Object key) {
        if (clearedAt != NOT_CLEARED || written.containsKey(key)) {
            return true;
        }
        for (Matching matching : predicates) {
            if (matching.keys().test(key)) {
                return true;
            }
        }
        return false;
    }

    boolean holdsValues() {
        return !values.isEmpty();
    }

    void hold(Object key, @Nullable Object value, @Nullable OwnLoad load, int level) {
        long expiresAt = Lifetimes.plus(engine.now(), engine.settings().lifetimeNanos(key, value));
        Held held = new Held(key, value, load, engine.settings().weigh(key, value), expiresAt, level);
        if (held.put()) {
            markWritten(key, level);
        }
        supersede(values.remove(key), level);
        if (held.weight() > maxWeight) {
            engine.countRefusal();
            return;
        }
        while (held.weight() > maxWeight - weight && !(values.isEmpty() && undo.isEmpty())) {
            forgetOldest();
        }
        values.put(key, held);
        weight += held.weight();
        while (values.size() + undo.size() > mostValues) {
            forgetOldest();
        }
    }

    private void forgetOldest() {
        if (undo.isEmpty()) {
            Held oldest = values.values().iterator().next();
            weight -= oldest.weight();
            if (values.remove(oldest.key()) == null) {
                // Its key has been mutated, and the map can no longer find it.
                forgetValues();
            }
        } else {
            weight -= undo.removeFirst().held().weight();
        }
    }

    private void supersede(@Nullable Held held, int level) {
        if (held != null && held.level() < level) {
            undo.addLast(new Superseded(held, level));
        } else if (held != null) {
            weight -= held.weight();
        }
    }

    void evict(Object key, int level) {
        markWritten(key, level);
        supersede(values.remove(key), level);
    }

    void evictIf(Predicate<Object> keys, int level) {
        dropValues(keys, level);
        predicates.add(new Matching(keys, level));
        if (predicates.size() > MOST_PREDICATES) {
            collapse();
        }
    }

    void clear(int level) {
        dropValues(key -> true, level);
        clearedAt = Math.min(clearedAt, level);
    }

    private void dropValues(Predicate<Object> keys, int level) {
        values.keySet().stream().filter(keys).toList().forEach(key -> supersede(values.remove(key), level));
    }

    private void markWritten(Object key, int level) {
        if (clearedAt != FOR_GOOD) {
            written.putIfAbsent(key, level);
        }
        if (written.size() > MOST_KEYS) {
            collapse();
        }
    }

    private void collapse() {
        clearedAt = FOR_GOOD;
        written.clear();
        predicates.clear();
    }

    /** Takes back everything done at the given level or later. */
    void rollBackTo(int level) {
        values.values().removeIf(held -> held.level() >= level);
        while (!undo.isEmpty() && undo.getLast().level() >= level) {
            Held held = undo.removeLast().held();
            if (held.level() < level) {
                values.put(held.key(), held);
            }
        }
        weight = values.values().stream().mapToLong(Held::weight).sum()
                + undo.stream().mapToLong(old -> old.held().weight()).sum();
        written.values().removeIf(first -> first >= level);
        predicates.removeIf(matching -> matching.level() >= level);
        if (clearedAt >= level) {
            clearedAt = NOT_CLEARED;
        }
    }

    /** Keeps only the evicts, for when it is not known which of the values still stand. */
    void forgetValues() {
        values.clear();
        undo.clear();
        weight = 0;
    }

    void apply(Window window) {
        if (clearedAt != NOT_CLEARED) {
            engine.clear(window, true);
        }
        for (Matching matching : predicates) {
            engine.removeIf(matching.keys(), window);
        }
        long now = engine.now();
        Map<Object, Held> live = new LinkedHashMap<>();
        for (Held held : values.values()) {
            // A load that follows the transaction's own evict may still have read its old snapshot.
            if (held.expiresAt() > now && (held.put() || !hides(held.key()))) {
                live.put(held.key(), held);
            }
        }
        for (Object key : written.keySet()) {
            if (!live.containsKey(key)) {
                engine.remove(key, window, true);
            }
        }
        for (Held held : live.values()) {
            if (held.put()) {
                engine.put(held.key(), held.value(), window);
            } else {
                engine.fill(held.key(), held.value(), window);
            }
        }
    }
}
