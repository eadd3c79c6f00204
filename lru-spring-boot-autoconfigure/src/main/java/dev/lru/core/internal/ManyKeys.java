package dev.lru.core.internal;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.core.load.Body;
import dev.lru.core.load.Pending;
import dev.lru.core.load.Work;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The work of a {@code getAll}. A caller runs its own loads before it waits for anybody else's, so callers whose keys
 * overlap never wait for each other in a cycle.
 */
public final class ManyKeys implements Work {

    private final Iterable<?> keys;
    private final Function<Object, @Nullable Object> hit;
    private final Function<Object, Work> load;
    private final Map<Object, @Nullable Object> values;
    private final Map<Object, Work> missing = new LinkedHashMap<>();
    private final Map<Object, Work> waiting = new LinkedHashMap<>();
    private final Map<Object, Pending> awaited = new LinkedHashMap<>();
    private boolean anyNull;

    /**
     * @param hit gives a key's value, counted as a hit, or {@code ABSENT}
     * @param load gives the work for one key that was no hit
     */
    public ManyKeys(Iterable<?> keys, Function<Object, @Nullable Object> hit, Function<Object, Work> load) {
        this.keys = keys;
        this.hit = hit;
        this.load = load;
        values = new LinkedHashMap<>(keys instanceof Collection<?> known ? 2 * known.size() : 16);
    }

    /** The method that asks the loader for the keys which are missing by then. */
    public Body asking(Function<Set<Object>, ? extends @Nullable Map<?, ?>> loader) {
        return () -> requireNonNull(
                loader.apply(new LinkedHashSet<>(missing.keySet())), "The loader returned null instead of a map");
    }

    @Override
    public @Nullable Object lookUp(boolean mayWait) throws Throwable {
        Map<Object, Work> open = new LinkedHashMap<>();
        for (Object key : keys) {
            Object value = hit.apply(key);
            anyNull |= value == null;
            if (values.putIfAbsent(key, value) == null && value == ABSENT) {
                open.put(key, load.apply(key));
            }
        }
        for (Map.Entry<Object, Work> each : open.entrySet()) {
            sort(each.getKey(), each.getValue(), each.getValue().lookUp(mayWait));
        }
        return nextStep();
    }

    @Override
    public @Nullable Object resume(boolean mayWait) throws Throwable {
        Map<Object, Work> open = new LinkedHashMap<>(waiting);
        if (isFetching()) {
            open.keySet().removeIf(key -> !requireNonNull(awaited.get(key)).isRoundTrip());
        }
        open.keySet().forEach(waiting::remove);
        open.keySet().forEach(awaited::remove);
        for (Map.Entry<Object, Work> each : open.entrySet()) {
            sort(each.getKey(), each.getValue(), each.getValue().resume(mayWait));
        }
        return nextStep();
    }

    @Override
    public @Nullable Object complete(@Nullable Object result) throws Throwable {
        for (Map.Entry<Object, Work> each : missing.entrySet()) {
            answer(each.getKey(), each.getValue().complete(((Map<?, ?>) requireNonNull(result)).get(each.getKey())));
        }
        missing.clear();
        return nextStep();
    }

    /** Old values stand in only if every missing key has one. */
    @Override
    public @Nullable Object standIn(Throwable failure) throws Throwable {
        boolean covered = true;
        for (Map.Entry<Object, Work> each : missing.entrySet()) {
            Object old = each.getValue().standIn(failure);
            covered &= old != ABSENT;
            answer(each.getKey(), old);
        }
        missing.clear();
        return covered ? nextStep() : ABSENT;
    }

    private void sort(Object key, Work work, @Nullable Object step) {
        if (step instanceof Pending pending) {
            waiting.put(key, work);
            awaited.put(key, pending);
        } else if (step == ABSENT) {
            missing.put(key, work);
        } else {
            answer(key, step);
        }
    }

    /** Round trips come before everything else, since they tell which keys are left to load. */
    private boolean isFetching() {
        return !awaited.isEmpty() && awaited.values().stream().anyMatch(Pending::isRoundTrip);
    }

    private void answer(Object key, @Nullable Object value) {
        values.put(key, value);
        anyNull |= value == null;
    }

    /** The result has the keys whose value is not null, in the order asked. */
    private Object nextStep() {
        if (isFetching()) {
            return Pending.all(
                    awaited.values().stream().filter(Pending::isRoundTrip).toList());
        }
        if (!missing.isEmpty()) {
            return ABSENT;
        }
        if (!awaited.isEmpty()) {
            return Pending.all(List.copyOf(awaited.values()));
        }
        if (anyNull) {
            values.values().removeIf(Objects::isNull);
        }
        return values;
    }
}
