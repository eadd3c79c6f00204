package dev.lru.core.internal;

import static dev.lru.core.internal.Entries.ABSENT;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets many keys with one call of a loader. A caller runs its own loads before it waits for anybody else's, so callers
 * whose keys overlap never wait for each other in a cycle.
 */
public abstract class BulkLoader {

    /** The value, counted as a hit, or {@code ABSENT}. */
    protected abstract @Nullable Object hit(Object key);

    /** A load that has not begun. All have the same owner. */
    protected abstract Load load(Object key);

    protected abstract Map<?, ?> compute(Set<Object> missing) throws Throwable;

    /** Writes the value, which ends the load. */
    protected abstract void store(Load load, @Nullable Object value);

    /** Runs after the loads, if there were any, whatever their outcome. */
    protected void ended() {}

    /** The value of an entry that answers in place of this caller's own load. */
    protected @Nullable Object use(Load load, Entry entry) {
        return entry.value();
    }

    /** Returns the keys that have a value other than null, in the order asked. */
    public final Map<Object, Object> getAll(Iterable<?> keys) throws Throwable {
        Map<Object, @Nullable Object> values =
                new LinkedHashMap<>(keys instanceof Collection<?> known ? 2 * known.size() : 16);
        List<Load> loads = null;
        boolean anyNull = false;
        for (Object key : keys) {
            Object value = hit(key);
            anyNull |= value == null;
            if (values.putIfAbsent(key, value) == null && value == ABSENT) {
                loads = loads != null ? loads : new ArrayList<>();
                loads.add(load(key));
            }
        }
        if (loads != null) {
            loadAll(loads, values);
        }
        if (anyNull || loads != null) {
            values.values().removeIf(Objects::isNull);
        }
        return values;
    }

    private void loadAll(List<Load> loads, Map<Object, @Nullable Object> values) throws Throwable {
        Map<Load, Waiter> waits = new LinkedHashMap<>();
        try {
            for (List<Load> open = loads; !open.isEmpty(); ) {
                List<Load> own = new ArrayList<>();
                for (Load load : open) {
                    Object found = load.begin(true);
                    if (found instanceof Entry entry) {
                        values.put(load.key.object, use(load, entry));
                    } else if (found instanceof Waiter waiter) {
                        waits.put(load, waiter);
                    } else {
                        own.add(load);
                    }
                }
                run(own, values);
                open = awaitAll(waits, values);
            }
        } catch (Throwable failure) {
            loads.forEach(load -> load.owner.failed = true);
            throw failure;
        } finally {
            waits.values().forEach(Waiter::leave);
            loads.forEach(Load::abandon);
            ended();
        }
    }

    private void run(List<Load> own, Map<Object, @Nullable Object> values) throws Throwable {
        if (own.isEmpty()) {
            return;
        }
        Set<Object> missing = new LinkedHashSet<>();
        own.forEach(load -> missing.add(load.key.object));
        Map<?, ?> loaded;
        try {
            loaded = (Map<?, ?>) requireNonNull(
                    Load.runTogether(own, () -> compute(missing)), "The loader returned null instead of a map");
        } catch (Throwable failure) {
            boolean covered = true;
            for (Load load : own) {
                Entry old = load.fail(failure);
                covered &= old != null;
                values.put(load.key.object, old == null ? null : use(load, old));
            }
            if (covered) {
                return;
            }
            throw failure;
        }
        for (Load load : own) {
            Object value = loaded.get(load.key.object);
            values.put(load.key.object, value);
            store(load, value);
        }
    }

    /** Returns the loads that must begin again. */
    private List<Load> awaitAll(Map<Load, Waiter> waits, Map<Object, @Nullable Object> values) throws Throwable {
        List<Load> again = new ArrayList<>();
        for (Map.Entry<Load, Waiter> wait : waits.entrySet()) {
            Entry shared = wait.getValue().await();
            if (shared == null) {
                again.add(wait.getKey());
            } else {
                values.put(wait.getKey().key.object, use(wait.getKey(), shared));
            }
        }
        waits.clear();
        return again;
    }
}
