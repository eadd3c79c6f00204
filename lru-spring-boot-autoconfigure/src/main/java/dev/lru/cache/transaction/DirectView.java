package dev.lru.cache.transaction;

import dev.lru.core.internal.Engine;
import dev.lru.core.internal.Load;
import dev.lru.core.internal.Window;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A cache as a caller with no transaction sees it. */
public record DirectView(Engine<Object, Object> engine) implements View {

    /** The same cache as the given transaction, if any, sees it. */
    public View within(@Nullable Transaction transaction) {
        return transaction == null ? this : transaction.view(engine);
    }

    @Override
    public @Nullable Object read(Object key) {
        return engine.read(key);
    }

    @Override
    public @Nullable Object hit(Object key) {
        return engine.hit(key);
    }

    @Override
    public @Nullable Object begin(Object key, boolean shared) {
        return engine.begin(key, shared);
    }

    @Override
    public void fill(Load<Object> load, @Nullable Object value) {
        engine.fill(load, value);
    }

    @Override
    public boolean abandon(Load<Object> load) {
        return engine.abandon(load);
    }

    @Override
    public @Nullable Object standIn(Load<Object> load, Throwable failure) {
        return engine.standIn(load, failure);
    }

    @Override
    public void put(Object key, @Nullable Object value, @Nullable Window writer) {
        engine.put(key, value, writer);
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, @Nullable Object value) {
        return engine.putIfAbsent(key, value);
    }

    @Override
    public void evict(Object key, @Nullable Window writer) {
        engine.remove(key, writer, true);
    }

    @Override
    public boolean evictNow(Object key) {
        return engine.remove(key);
    }

    @Override
    public void evictIf(Predicate<Object> keys) {
        engine.removeIf(keys);
    }

    @Override
    public void clear(@Nullable Window writer) {
        engine.clear(writer, true);
    }

    @Override
    public boolean clearNow() {
        return engine.clear(null, true);
    }
}
